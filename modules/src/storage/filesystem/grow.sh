# shellcheck shell=sh
# measure|grow TYPE DEVICE. Measuring prints, in bytes, the size of the device, that of the file system,
# and the least by which that can grow.
PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin
device=$3

mount_point() {
    found=$(findmnt --first-only --noheadings --output TARGET --source "$device") && printf %s "$found" && return
    echo "$device must be mounted for its file system to grow" >&2
    return 1
}

# PATTERN: the first number after it on a line of the report.
number() {
    printf '%s\n' "$report" | sed -n "s/$1[^0-9]*\([0-9][0-9]*\).*/\1/p" | head -n 1
}

measure() {
    case $1 in
    ext)
        report=$(tune2fs -l "$device") && step=$(number '^Block size') && size=$(($(number '^Block count') * step)) ;;
    xfs)
        report=$(xfs_info "$(mount_point 2>/dev/null || printf %s "$device")") &&
            step=$(number '^data .* bsize=') && size=$(($(number '^data .* blocks=') * step)) ;;
    btrfs)
        report=$(btrfs inspect-internal dump-super "$device") && step=$(number '^sectorsize') &&
            size=$(number '^dev_item.total_bytes') ;;
    f2fs)
        report=$(dump.f2fs "$device") && step=2097152 && size=$(($(number '^Info: total FS sectors') * 512)) ;;
    vfat)
        report=$(fatresize --info "$device") && step=1048576 && size=$(number '^[Cur ]*[Ss]ize') ;;
    lvm)
        report=$(pvs --noheadings --nameprefixes --units b -o pv_size,pe_start,vg_extent_size "$device") &&
            step=$(number '.*EXTENT_SIZE') && size=$(($(number '.*PV_SIZE') + $(number '.*PE_START'))) ;;
    esac || return
    if [ -b "$device" ]; then whole=$(blockdev --getsize64 "$device"); else whole=$(stat -L -c %s "$device"); fi &&
        echo "$whole $size $step"
}

grow() {
    case $1 in
    ext) resize2fs "$device" ;;
    xfs) folder=$(mount_point) && xfs_growfs "$folder" ;;
    btrfs)
        folder=$(mount_point) && report=$(btrfs inspect-internal dump-super "$device") &&
            btrfs filesystem resize "$(number '^dev_item.devid'):max" "$folder" && btrfs filesystem sync "$folder" ;;
    f2fs) resize.f2fs "$device" ;;
    vfat) fatresize -s max "$device" ;;
    lvm) pvresize "$device" ;;
    esac
}

"$1" "$2"
