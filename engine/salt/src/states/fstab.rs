//! `mount.swap`, `mount.fstab_present` and `mount.fstab_absent`, in Salt's layout of `/etc/fstab`.

use converge_contract::{Effect, Result, Subject};
use converge_host::read::{Content, RealPath};
use converge_lang::{Map, map, utf8};
use converge_modules::sbin;

use super::changing::{TextFile, joined};
use super::{State, Verdict, Work};

pub const STATES: &[State] = &[
    State::new("mount.swap", &["persist config"], swap),
    State::new(
        "mount.fstab_present",
        &["fs_file fs_vfstype fs_mntops fs_freq fs_passno fs_mount config mount"],
        present,
    ),
    State::new("mount.fstab_absent", &["fs_file config"], absent),
];

/// One source may be mounted at many places with these, so their entries go by the place.
const BY_PLACE: &str =
    "none tmpfs sysfs proc fusectl debugfs securityfs devtmpfs cgroup nfs nfs4 glusterfs btrfs";

pub fn read(work: &Work) -> Result<TextFile> {
    TextFile::read(work, work.step.text("config").unwrap_or("/etc/fstab".into()))
}

/// Empty for a comment.
fn fields(line: &str) -> Vec<&str> {
    line.split_whitespace().take_while(|word| !word.starts_with('#')).collect()
}

fn escape(field: &str) -> String {
    field.replace(' ', "\\040")
}

fn line([device, place, kind, options, dump, pass]: [&str; 6]) -> String {
    format!("{device}\t\t{place}\t{kind}\t{options}\t{dump} {pass}")
}

/// Gives Salt's layout to what the module has written since `before`. Returns Salt's word for that.
pub fn restyle(work: &Work, before: &TextFile, place: &str) -> Result<Option<&'static str>> {
    let (file, place) = (read(work)?, escape(place));
    let styled = |text: &str| match fields(text).try_into() {
        Ok(entry) if !before.text.lines().any(|old| old == text) => line(entry),
        _ => text.into(),
    };
    if file.text == before.text {
        return Ok(None);
    }
    file.save(work, &joined(file.text.split_terminator('\n').map(styled)))?;
    let had_entry = before.text.lines().any(|old| fields(old).get(1) == Some(&&*place));
    Ok(Some(if had_entry { "update" } else { "new" }))
}

/// Puts the entry in the table. Returns Salt's word for that, if it changes anything.
fn store(work: &Work, file: &TextFile, entry: [&str; 6]) -> Result<Option<&'static str>> {
    let key = usize::from(BY_PLACE.split(' ').any(|special| special == entry[2]));
    let mut lines: Vec<_> = file.text.split_terminator('\n').collect();
    let found = lines.iter().position(|line| fields(line).get(key) == Some(&entry[key]));
    let is_same = |line| fields(line).into_iter().chain(["0"; 2]).take(6).eq(entry);
    if lines.iter().copied().any(is_same) {
        return Ok(None);
    }
    let line = line(entry);
    lines.splice(found.map_or(lines.len()..lines.len(), |at| at..at + 1), [&*line]);
    file.save(work, &joined(lines))?;
    Ok(Some(if found.is_some() { "change" } else { "new" }))
}

fn present(work: &Work) -> Result<Verdict> {
    let (step, place) = (work.step, work.step.required("fs_file")?);
    let options =
        step.get("fs_mntops").map_or("defaults".into(), |_| step.texts("fs_mntops").join(","));
    let [dump, pass] = ["fs_freq", "fs_passno"].map(|name| step.text(name).unwrap_or("0".into()));
    let entry =
        [escape(&step.name), escape(&place), step.required("fs_vfstype")?, options, dump, pass];
    let Some(word) = store(work, &read(work)?, entry.each_ref().map(String::as_str))? else {
        return Ok(Verdict::unchanged(format!("{place} entry was already in the table")));
    };
    if step.flag("mount", true) && entry[2] != "swap" {
        let command = sbin("mount").option("-T", step.text("config")).arg(&place);
        let command =
            command.through_script(r#"for place; do :; done; mountpoint -q "$place" || "$@""#);
        work.run_command(
            Effect::state(Subject::Other("mount"), &place, None, Some(Map::new())),
            command,
        )?;
    }
    Ok(work.changed_quietly(
        map! { "persist" => word },
        format!("{place} entry was written"),
        format!("{place} entry will be written"),
    ))
}

fn absent(work: &Work) -> Result<Verdict> {
    let (place, file) = (work.step.required("fs_file")?, read(work)?);
    let unwanted = [escape(&work.step.name), escape(&place)];
    let is_kept = |line: &&str| !fields(line).iter().take(2).eq(&unwanted);
    if !file.save(work, &String::from_iter(file.text.split_inclusive('\n').filter(is_kept)))? {
        return Ok(Verdict::unchanged(format!("{place} entry is already missing")));
    }
    Ok(work.changed_quietly(
        map! { "persist" => "removed" },
        format!("{place} entry was removed"),
        format!("{place} entry will be removed"),
    ))
}

/// What the kernel says of a swap area, if it is in use.
fn in_use(work: &Work) -> Result<Option<Map>> {
    let name = &work.step.name;
    let tags = [("UUID=", "uuid"), ("LABEL=", "label"), ("PARTUUID=", "partuuid")];
    let link = |(tag, folder)| Some(format!("/dev/disk/by-{folder}/{}", name.strip_prefix(tag)?));
    let path = tags.into_iter().find_map(link).unwrap_or(name.clone());
    let (path, table) = work.read((RealPath(path), Content("/proc/swaps".into())))?;
    let path = escape(&path.unwrap_or_default());
    let table = utf8::decode(&table.unwrap_or_default()).into_owned();
    let row = table.lines().map(fields).find(|row| row.first() == Some(&&*path));
    Ok(row.map(|row| {
        ["type", "size", "used", "priority"].into_iter().zip(row.into_iter().skip(1)).collect()
    }))
}

fn swap(work: &Work) -> Result<Verdict> {
    let (name, mut changes) = (&work.step.name, Map::new());
    let is_active = in_use(work)?.is_some();
    if !is_active {
        let effect = Effect::state(Subject::Other("swap area"), name, None, Some(Map::new()));
        work.run_command(effect, sbin("swapon").arg(name))?;
        changes = in_use(work)?.unwrap_or(map! { "new" => name });
    }
    if work.step.flag("persist", true) {
        let (file, device) = (read(work)?, escape(name));
        // An entry that is there keeps its options.
        let is_its = |row: Vec<&str>| row.first() == Some(&&*device) && row.get(2) == Some(&"swap");
        if !file.text.lines().map(fields).any(is_its) {
            changes.set(
                "persist",
                store(work, &file, [&device, "none", "swap", "defaults", "0", "0"])?,
            );
        }
    }
    if changes.is_empty() {
        return Ok(Verdict::unchanged(format!("Swap {name} already active")));
    }
    Ok(work.changed_quietly(
        changes,
        format!("Swap {name} activated"),
        format!("Swap {name} is set to be activated"),
    ))
}
