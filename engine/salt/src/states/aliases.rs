//! `alias.*`: the mail system's `/etc/aliases`.

use converge_contract::{Effect, Result};
use converge_host::Command;
use converge_host::read::Program;
use converge_lang::map;

use super::changing::TextFile;
use super::{State, Verdict, Work};

pub const STATES: &[State] = &[
    State::new("alias.present", &["target"], |work| {
        work.step.required("target")?;
        edit(work, Some(work.step.texts("target").join(", ")))
    }),
    State::new("alias.absent", &[], |work| edit(work, None)),
];

/// Lines with those that continue them, each without its last line end.
fn records(text: &str) -> Vec<String> {
    let mut records: Vec<String> = Vec::new();
    for line in text.split_terminator('\n') {
        let continues = line.starts_with([' ', '\t']) && !line.trim().is_empty();
        match records.last_mut().filter(|last| continues && parse(last).is_some()) {
            Some(last) => last.extend(["\n", line]),
            None => records.push(line.into()),
        }
    }
    records
}

/// The name, the target, and the comment with the blanks before it.
fn parse(record: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = record.split_once(':').filter(|(name, _)| !name.contains('#'))?;
    let starts_comment = |place: &usize| rest[..*place].ends_with([' ', '\t']);
    let comment = rest.match_indices('#').map(|(place, _)| place).find(starts_comment);
    let target = rest[..comment.unwrap_or(rest.len())].trim_end();
    Some((name.trim(), target.trim_start(), comment.map_or("", |_| &rest[target.len()..])))
}

fn edit(work: &Work, target: Option<String>) -> Result<Verdict> {
    let (name, state) = (&work.step.name, if target.is_some() { "present" } else { "absent" });
    let file = TextFile::read(work, work.option("aliases.file").unwrap_or("/etc/aliases".into()))?;
    let records = records(&file.text);
    let old = records.iter().filter_map(|it| parse(it)).rfind(|(own, ..)| own == name);
    if old.map(|(_, target, _)| target) == target.as_deref() {
        return Ok(Verdict::unchanged(format!("Alias {name} already {state}")));
    }
    let (mut text, mut new) = (String::new(), target);
    for record in &records {
        text += &match parse(record) {
            Some((own, _, comment)) if own == name => {
                new.take().map(|target| format!("{name}: {target}{comment}\n")).unwrap_or_default()
            }
            Some((own, target, comment)) => format!("{own}: {target}{comment}\n"),
            None => format!("{record}\n"),
        };
    }
    text.extend(new.map(|target| format!("{name}: {target}\n")));
    file.save(work, &text)?;
    rebuild(work)?;
    Ok(work.changed_quietly(
        map! { "alias" => name },
        format!("Alias {name} is now {state}"),
        format!("Alias {name} is set to be {state}"),
    ))
}

/// As in Salt, a mail system that is not set up yet does not fail the state.
fn rebuild(work: &Work) -> Result<()> {
    let Some(program) = work.read(Program("newaliases".into()))? else { return Ok(()) };
    let command = Command::script(r#""$1" || :"#).arg(program);
    work.run_command(Effect::unknown("runs `newaliases`"), command)
}
