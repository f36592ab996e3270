//! `pip.*`.

use converge_contract::Result;
use converge_lang::{map, shell};
use converge_run::Manner;

use super::{State, Verdict, Work};

const PIP: &[&str] = &[
    "pkgs bin_env requirements upgrade force_reinstall user index_url no_index find_links extra_args",
];

pub const STATES: &[State] = &[
    State::new("pip.installed", PIP, installed),
    State::new("pip.removed", PIP, |work| pip(work, "absent")),
];

fn installed(work: &Work) -> Result<Verdict> {
    let states = [("force_reinstall", "forcereinstall"), ("upgrade", "latest")];
    let asked = states.iter().find(|(flag, _)| work.step.flag(flag, false));
    pip(work, asked.map_or("present", |(_, state)| state))
}

fn pip(work: &Work, state: &str) -> Result<Verdict> {
    let step = work.step;
    let mut arguments = map! { "state" => state, "chdir" => step.text("cwd") };
    match (step.text("requirements"), step.get("pkgs")) {
        (Some(file), _) if file.contains("://") => {
            return Err(step.wrong("requirements", "a path on the host").into());
        }
        (Some(file), _) => arguments.set("requirements", file),
        (None, names) => arguments.set("name", names.unwrap_or(vec![&step.name].into())),
    }
    if let Some(place) = step.text("bin_env") {
        let is_program = place.rsplit('/').next().is_some_and(|name| name.starts_with("pip"));
        arguments.set(if is_program { "executable" } else { "virtualenv" }, place);
    }
    let mut words = step.texts("extra_args");
    words.extend(step.flag("no_index", false).then(|| "--no-index".into()));
    words.extend(step.texts("find_links").iter().map(|place| format!("--find-links={place}")));
    arguments.set("extra_args", (!words.is_empty()).then(|| shell::join(words)));
    // An index's URL may hold a password, which must be in no process's arguments.
    let manner = Manner {
        user: step.text("user"),
        environment: work.pass("index_url=PIP_INDEX_URL"),
        ..Manner::default()
    };
    let result = work.call_as("pip", arguments, &manner)?;
    Ok(match result.changed {
        true => work.changed_quietly(
            map! { &step.name => state },
            format!("The packages are now {state}"),
            format!("The packages are set to be {state}"),
        ),
        false => Verdict::unchanged(format!("All packages were already {state}")),
    })
}
