//! `mount.mounted` and `mount.unmounted`.

use converge_contract::Result;
use converge_host::read::{Attempt, Content, StatOf};
use converge_lang::{Map, map, utf8};

use super::{State, Verdict, Work, file, fstab};

pub const STATES: &[State] = &[
    State::new(
        "mount.mounted",
        &["device fstype opts mkmnt persist mount dump pass_num config",
// These help Salt to compare with the kernel's table, which converge does without.
"device_name_regex hidden_opts bind_mount_copy_active_opts extra_mount_invisible_options \
            extra_mount_invisible_keys extra_mount_ignore_fs_keys extra_mount_translate_options"],
        mounted,
    )
    .reacting(remount),
    State::new("mount.unmounted", &["persist config"], unmounted),

];

fn mounted(work: &Work) -> Result<Verdict> {
    let (step, path) = (work.step, file::path(work)?);
    let (mounts, persists) = (step.flag("mount", true), step.flag("persist", true));
    let device = step.required("device")?;
    let query =
        (StatOf::target(path), Attempt(StatOf::target(&device)), Content("/proc/mounts".into()));
    let (folder, source, table) = work.read(query)?;
    if folder.is_none() && mounts && !step.flag("mkmnt", false) && !work.is_test {
        return Ok(Verdict::failed("Mount directory is not present"));
    }
    // The kernel may know the device by another name.
    let has_device = folder.zip(source.ok().flatten()).is_some_and(|(at, of)| at.lies_on(&of));
    let is_its_row = |line: &str| {
        let Some((name, rest)) = line.split_once(' ') else { return false };
        (has_device || name == device) && rest.starts_with(&format!("{path} "))
    };
    // The module would mount it afresh every time.
    let is_mounted = utf8::decode(&table.unwrap_or_default()).lines().any(is_its_row);
    let is_live = !persists && is_mounted;
    let state = match (mounts && !is_live, persists) {
        (true, true) => "mounted",
        (true, false) => "ephemeral",
        (false, true) => "present",
        (false, false) => return Ok(Verdict::unchanged("Target was already mounted")),
    };
    let options = Some(step.texts("opts").join(",")).filter(|options| !options.is_empty());
    let mut arguments = work.pass("fstype dump pass_num=passno config=fstab");
    arguments.extend(map! { "path" => path, "src" => device, "opts" => options, "state" => state });
    let before = persists.then(|| fstab::read(work)).transpose()?;
    if !work.call("mount", arguments)?.changed {
        return Ok(Verdict::unchanged("Target was already mounted"));
    }
    let mut changes = Map::new();
    if let Some(word) =
        before.map(|before| fstab::restyle(work, &before, path)).transpose()?.flatten()
    {
        changes.set("persist", word);
    }
    if changes.is_empty() || (mounts && !is_mounted) {
        changes.set("mount", true);
    }
    Ok(work.changed_quietly(
        changes,
        "Target was successfully mounted",
        format!("{path} would be mounted"),
    ))
}

fn remount(work: &Work) -> Result<Verdict> {
    let path = file::path(work)?;
    work.change(
        "mount",
        map! { "path" => path, "state" => "remounted", "fstab" => work.step.text("config") },
    )?;
    Ok(work.changed_quietly(
        map! { "remount" => true },
        format!("{path} remounted"),
        format!("{path} would be remounted"),
    ))
}

fn unmounted(work: &Work) -> Result<Verdict> {
    let (path, mut has_changed) = (file::path(work)?, false);
    for state in ["unmounted"]
        .into_iter()
        .chain(work.step.flag("persist", false).then_some("absent_from_fstab"))
    {
        has_changed |= work
            .call(
                "mount",
                map! { "path" => path, "state" => state, "fstab" => work.step.text("config") },
            )?
            .changed;
    }
    Ok(match has_changed {
        true => work.changed_quietly(
            map! { "umount" => true },
            "Target was successfully unmounted",
            format!("{path} would be unmounted"),
        ),
        false => Verdict::unchanged("Target was already unmounted"),
    })
}
