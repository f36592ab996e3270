#!/usr/bin/perl
# Usage: guard.pl --node NAME [OPTION...] CHECK...
# Judges a node and its cluster, and only reads. It prints "blocks: WHY" for each thing that is not known to be good,
# and then exits with 1. Every Proxmox node has Perl, and need have neither Python nor jq.
use v5.36;
use File::Temp;
use Getopt::Long;
use JSON::PP;
use List::Util qw(any);

GetOptions(
    'node=s'       => \my $node,
    'tolerate=s'   => \my @tolerated,    # a warning of Ceph's
    'stop-guests'  => \my $stop_guests,
    'drained=s'    => \my $drained_file,
    'finishing=s'  => \my @finishing,    # a node that this run returns to service first
    'before=s'     => \my $before_file,
    'root=s'       => \(my $root = ''),
) or exit 2;

# Only a node that has had one of Ceph's daemons has the link in /etc/ceph.
$ENV{CEPH_CONF} = "$root/etc/pve/ceph.conf";

my $is_blocked = 0;

sub block ($why) {
    say 'blocks: ', join ' ', split ' ', $why;
    $is_blocked = 1;
}

sub lines_of ($path) {
    open my $file, '<', $path or die "Cannot read $path: $!\n";
    chomp(my @lines = <$file>);
    return @lines;
}

# Returns the exit code, the output and the errors.
sub run (@command) {
    my $errors = File::Temp->new;
    open my $pipe, '-|', 'sh', '-c', 'exec timeout 120 "$@" </dev/null 2>"$0"', $errors->filename, @command
        or die "Cannot start sh: $!\n";
    my $output = join '', <$pipe>;
    close $pipe;
    return ($? >> 8 || $?, $output, join ' ', lines_of($errors->filename));
}

sub ask (@command) {
    state %answers;
    my ($code, $output, $errors) = ($answers{"@command"} //= [run(@command)])->@*;
    die "`@command` exits with $code: $errors\n" if $code;
    return eval { decode_json($output) } // die "`@command` does not answer in JSON: " . substr($output, 0, 200) . "\n";
}

sub pvesh ($path)  { ask('pvesh', 'get', $path, '--output-format', 'json') }
sub ceph (@words)  { ask('ceph', @words, '--format', 'json') }
sub has ($program) { any { -x "$_/$program" } split /:/, $ENV{PATH} }
sub has_ceph ()    { -e "$root/etc/pve/ceph.conf" }

# The second file is the node's own copy, which is there even while /etc/pve is not mounted.
sub is_clustered () { -e "$root/etc/pve/corosync.conf" || -e "$root/etc/corosync/corosync.conf" }

# --- The quorum

# Only corosync counts a QDevice's votes, and it has no JSON. It exits with 2 where there is no quorum.
sub votes () {
    my ($code, $status, $errors) = run('pvecm', 'status');
    die "The cluster has no quorum, as this node sees it. See `pvecm status`. $errors\n" if $code;
    my %votes;
    ($votes{expected}) = $status =~ /^Expected votes:\s+(\d+)/m;
    ($votes{present})  = $status =~ /^Total votes:\s+(\d+)/m;
    ($votes{needed})   = $status =~ /^Quorum:\s+(\d+)/m;
    ($votes{own})      = $status =~ /^\s*0x\w+\s+(\d+)\s.*\(local\)/m;
    die "`pvecm status` does not give the votes.\n" if any { !defined } values %votes;
    return %votes;
}

sub check_quorum () {
    return if !is_clustered;
    my %votes = votes;
    my @status = pvesh('/cluster/status')->@*;
    my ($cluster) = grep { $_->{type} eq 'cluster' } @status;
    die "Proxmox's cluster file system has no quorum. See `systemctl status pve-cluster`.\n" if !$cluster->{quorate};
    my $online = grep { $_->{type} eq 'node' && $_->{online} } @status;
    if ($online != $cluster->{nodes} || $votes{present} < $votes{expected}) {
        block "Only $online of $cluster->{nodes} nodes and $votes{present} of $votes{expected} votes are present."
            . ' See `pvecm status`.';
    }
}

# --- HA and the guests

sub ha_status ($type) { grep { $_->{type} eq $type } pvesh('/cluster/ha/status/current')->@* }
sub ha_guests ()      { is_clustered ? ha_status('service') : () }
sub ha_nodes ()       { pvesh('/cluster/ha/status/manager_status')->{manager_status}{node_status} // {} }

# An update of HA freezes a node's stopped guests too.
sub needs_no_move ($guest) {
    return $guest->{state} =~ /^(stopped|disabled|ignored)$/
        || $guest->{state} eq 'freeze' && $guest->{request_state} =~ /^(stopped|disabled)$/;
}

sub ha_guests_here () { grep { ($_->{node} // '') eq $node && !needs_no_move($_) } ha_guests }

sub running_guests () {
    my @guests;
    my %paths = (vm => "/nodes/$node/qemu", ct => "/nodes/$node/lxc");
    for my $kind (keys %paths) {
        push @guests, map { "$kind:$_->{vmid}" } grep { $_->{status} ne 'stopped' } pvesh($paths{$kind})->@*;
    }
    return sort @guests;
}

sub check_guests () {
    my %is_moved = map { $_->{sid} => 1 } ha_guests_here;
    my @staying = $stop_guests ? () : grep { !$is_moved{$_} } running_guests;
    return if !@staying;
    block "These guests run here and HA will not move them: @staying."
        . ' Migrate or stop them, or set pve_stop_guests=true to let the reboot shut them down.';
}

sub check_ha () {
    return if !ha_guests;
    my %votes = votes;
    if ($votes{present} - $votes{own} < $votes{needed}) {
        block 'Without this node the cluster has no quorum, and HA would reset the others.'
            . ' Add a QDevice, or take the guests out of HA.';
    }
    if (any { $_->{'armed-state'} !~ /^(armed|standby)$/ } ha_status('fencing')) {
        block 'HA is disarmed, and moves no guest. See `ha-manager crm-command arm-ha`.';
    }
    for my $guest (grep { $_->{state} !~ /^(started|starting|stopping|migrate|relocate)$/ } ha_guests_here) {
        block "HA does not move $guest->{sid} in the state '$guest->{state}'. See `ha-manager status`.";
    }
    if (ha_guests_here && !any { $_ ne $node && ha_nodes->{$_} eq 'online' } keys ha_nodes->%*) {
        block 'No other node can take the HA guests. See `ha-manager status`.';
    }
}

sub check_empty () {
    my @left = map { $_->{sid} } ha_guests_here;
    block "These HA guests have not left: @left. A local disk, a passed-through device or an HA rule may hold them." if @left;
}

sub check_in_service () {
    block 'HA does not use the node yet. See `ha-manager status`.' if (ha_nodes->{$node} // '') ne 'online';
    block "HA is still moving $_->{sid}." for grep { $_->{state} =~ /^(migrate|relocate)$/ } ha_guests;
}

sub check_turn () {
    return if !-e $drained_file;
    my ($drained) = (lines_of($drained_file), '');
    return if any { $_ eq $drained } $node, @finishing;
    block "A run has left $drained drained. Run the playbook on that node first, or remove $drained_file if it is gone for good.";
}

# --- Ceph

sub is_tolerated ($code) { any { $_ eq $code } @tolerated }
sub ceph_flags ()        { split /,/, ceph('osd', 'dump')->{flags} }

sub check_ceph () {
    return if !has_ceph;
    my $health = ceph('health');
    my %checks = $health->{checks}->%*;
    block "Ceph reports $health->{status}." if $health->{status} ne 'HEALTH_OK' && !%checks;
    for my $code (sort keys %checks) {
        my $check = $checks{$code};
        # Muting does not bring back a daemon or a copy.
        next if $check->{muted} && $code !~ /_DOWN$|^PG_(AVAILABILITY|DEGRADED|DAMAGED)$/;
        # From 19.2.6 on, Ceph calls keys of the old type an error, though it serves as before. So it does three versions at once.
        my $is_warning = $check->{severity} eq 'HEALTH_WARN' || $code =~ /^AUTH_INSECURE_|^DAEMON_OLD_VERSION$/;
        next if $is_warning && is_tolerated($code);
        block "Ceph reports $code: $check->{summary}{message}."
            . ($is_warning ? ' To go on despite that, add its code to pve_ceph_tolerated_warnings.' : ' See `ceph health detail`.');
    }
    for my $flag (grep { /^(noup|nodown|norecover|nobackfill|pauserd|pausewr)$/ } ceph_flags) {
        block "With the flag $flag, Ceph does not get over a reboot. See `ceph osd unset`.";
    }
}

sub check_ceph_can_spare () {
    return if !has_ceph || is_tolerated('NOT_OK_TO_STOP');
    for my $kind ('osd', 'mon') {
        my @ids = map { m{/ceph-([^/]+)/keyring$} } glob "$root/var/lib/ceph/$kind/ceph-*/keyring";
        next if !@ids;
        my ($code, undef, $errors) = run('ceph', $kind, 'ok-to-stop', @ids);
        next if !$code;
        block "Ceph would stop serving without $kind @ids: $errors."
            . ' To accept that, add NOT_OK_TO_STOP to pve_ceph_tolerated_warnings.';
    }
}

# --- DRBD and LINSTOR

sub linstor_resources () { map { m{([^/]+)\.res$} } glob "$root/var/lib/linstor.d/*.res" }

sub drbd_resources () {
    return if !has('drbdsetup');
    my $resources = eval { ask('drbdsetup', 'status', '--json') };
    return @$resources if $resources;
    # It exits with 20 without DRBD 9 in the kernel, which a node without resources does not need.
    my @own_files = grep { !/linstor-resources\.res$/ } glob "$root/etc/drbd.d/*.res";
    die $@ if $@ !~ /exits with 20:/ || linstor_resources || @own_files;
    return;
}

# After an I/O error a disk is Diskless too, but it is no client.
sub is_good_disk ($state, $is_client) { $state eq 'UpToDate' || $state eq 'Diskless' && $is_client }

sub drbd_faults ($resource) {
    my @faults;
    push @faults, 'it is suspended' if $resource->{suspended};
    push @faults, 'it has no volume' if !$resource->{devices}->@*;
    for my $device ($resource->{devices}->@*) {
        push @faults, "its disk is $device->{'disk-state'}" if !is_good_disk($device->@{'disk-state', 'client'});
        push @faults, 'it has no quorum' if !$device->{quorum};
    }
    for my $peer ($resource->{connections}->@*) {
        if ($peer->{'connection-state'} ne 'Connected') {
            push @faults, "$peer->{name} is $peer->{'connection-state'}";
            next;
        }
        for my $device ($peer->{peer_devices}->@*) {
            my ($disk, $is_client, $replication) = $device->@{'peer-disk-state', 'peer-client', 'replication-state'};
            push @faults, "the disk on $peer->{name} is $disk" if !is_good_disk($disk, $is_client);
            push @faults, "replication with $peer->{name} is $replication" if $replication !~ /^(Established|Verify[ST])$/;
        }
    }
    return @faults;
}

sub check_drbd () {
    my %resources = map { $_->{name} => $_ } drbd_resources;
    block "DRBD's resource $_ is not up. See `drbdadm status`." for grep { !$resources{$_} } linstor_resources;
    for my $name (sort keys %resources) {
        my $faults = join ', ', drbd_faults($resources{$name});
        block "DRBD's resource $name is not in step: $faults. See `drbdsetup status`." if $faults;
    }
}

sub is_stored_here ($resource) { any { !$_->{client} } $resource->{devices}->@* }

sub check_drbd_can_spare () {
    for my $resource (grep { is_stored_here($_) } drbd_resources) {
        my @peers = $resource->{connections}->@*;
        next if any { !$_->{'peer-client'} } map { $_->{peer_devices}->@* } @peers;
        my $is_used_elsewhere = any { $_->{'peer-role'} eq 'Primary' } @peers;
        my $may_follow_a_guest = $resource->{role} eq 'Primary' && ha_guests_here;
        next if !$is_used_elsewhere && !$may_follow_a_guest;
        block "This node has the only copy of $resource->{name}, which is in use. Add one with `linstor resource create`, or stop its guest.";
    }
}

sub check_linstor () {
    return if !-e "$root/lib/systemd/system/linstor-satellite.service";
    die "LINSTOR cannot be asked without its client: `apt install linstor-client`.\n" if !has('linstor');
    my ($storage) = grep { $_->{type} eq 'drbd' && $_->{controller} } pvesh('/storage')->@*;
    my $knows_controller = -e "$root/etc/linstor/linstor-client.conf";
    my @controllers = $storage && !$knows_controller ? ('--controllers', $storage->{controller} =~ s/\s//gr) : ();

    # With -m the client exits with 0 after an error. A list is an array inside an array; an error is not.
    my ($nodes) = ask('linstor', @controllers, '-m', '--output-version', 'v1', 'node', 'list')->@*;
    die "LINSTOR answers with an error: $nodes->{message}\n" if ref $nodes eq 'HASH';
    my @satellites = grep { uc $_->{type} ne 'CONTROLLER' } @$nodes;
    block "LINSTOR does not know this node. See `make pve-linstor`." if !any { $_->{name} =~ /^\Q$node\E(\.|$)/i } @satellites;
    for my $satellite (grep { $_->{connection_status} ne 'ONLINE' } @satellites) {
        my $status = $satellite->{connection_status};
        my $remedy = $status eq 'VERSION_MISMATCH' ? 'make pve-linstor-upgrade' : 'linstor node list';
        block "LINSTOR's satellite on $satellite->{name} is $status. See `$remedy`.";
    }
}

# --- What the node has, before and after

# A bridge's own state tells nothing: one that has never had a port is not DOWN, and one whose last guest has left is.
sub leads_out ($link, @links) {
    return 0 if $link->{operstate} =~ /DOWN$/;
    my $kind = $link->{linkinfo}{info_kind} // '';
    my @below = grep { $_->{ifname} eq ($link->{link} // '') } @links;
    return leads_out($below[0], @links) if $kind eq 'vlan' && @below;
    return 1 if $kind ne 'bridge';
    my @ports = grep { ($_->{master} // '') eq $link->{ifname} } @links;
    return any { ($_->{linkinfo}{info_kind} // '') !~ /^(tun|veth)$/ && leads_out($_, @links) } @ports;
}

# A second address in one network is mostly a service's, which moves to another node.
sub is_lasting ($address) { $address->{scope} eq 'global' && !$address->{dynamic} && !$address->{secondary} }

sub description () {
    my @lines = map { "storage $_->{storage}" } grep { $_->{active} } pvesh("/nodes/$node/storage")->@*;
    # A new kernel may rename the cards, so their names are left out.
    my @links = ask(qw(ip -json -details address show))->@*;
    for my $link (grep { leads_out($_, @links) } @links) {
        push @lines, map { "address $_->{local}/$_->{prefixlen}" } grep { is_lasting($_) } $link->{addr_info}->@*;
    }
    push @lines, map { "gateway $_->{gateway}" } grep { $_->{gateway} } ask(qw(ip -json route show default))->@*;
    # A resource without a disk here comes and goes with its guest.
    push @lines, map { "drbd $_->{name}" } grep { is_stored_here($_) } drbd_resources;
    return @lines;
}

sub check_restored () {
    my %has = map { $_ => 1 } description;
    for my $lost (grep { length && !$has{$_} } lines_of($before_file)) {
        block "The node had '$lost' before, and lacks it now. If it is gone on purpose, remove that line from $before_file.";
    }
}

# Prints what a drain has to know.
sub describe () {
    say "has: $_" for description;
    say 'uses: ha' if ha_guests;
    say 'set: maintenance' if ha_guests && (ha_nodes->{$node} // '') eq 'maintenance';
    say 'uses: ceph' if has_ceph;
    say 'set: noout' if has_ceph && any { $_ eq 'noout' } ceph_flags;
}

my %checks = (
    quorum       => [\&check_quorum],
    ceph         => [\&check_ceph],
    drbd         => [\&check_linstor, \&check_drbd],
    spare        => [\&check_turn, \&check_ha, \&check_ceph_can_spare, \&check_drbd_can_spare],
    guests       => [\&check_guests],
    empty        => [\&check_empty],
    restored     => [\&check_restored],
    'in-service' => [\&check_in_service],
    describe     => [\&describe],
);

for my $name (@ARGV) {
    for my $check (($checks{$name} // die "There is no check '$name'.\n")->@*) {
        # A field that is missing or of another kind must not pass for a good one.
        local $SIG{__WARN__} = sub ($warning) { die $warning };
        next if eval { $check->(); 1 };
        my $is_perls_own = $@ =~ / line \d+\.$/;
        block $is_perls_own ? "The check '$name' does not understand an answer: $@" : $@;
    }
}
exit $is_blocked;
