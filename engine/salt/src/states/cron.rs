//! `cron.*`, in Salt's own layout, so that it can take over a table that Salt wrote.

use converge_contract::{Effect, Failure, Result};
use converge_host::Command;
use converge_host::read::Probe;
use converge_lang::map;
use converge_modules::STORE_CRONTAB;
use converge_modules::files::FileContent;

use super::{State, Verdict, Work};

const HEADING: &str = "# Lines below here are managed by Salt, do not edit";
const MARK: &str = "SALT_CRON_IDENTIFIER:";
const JOB: &[&str] =
    &["user minute hour daymonth month dayweek special comment commented identifier"];

pub const STATES: &[State] = &[
    State::new("cron.present", JOB, |work| {
        edit(work, "present", |lines| set_job(work, lines, true))
    }),
    State::new("cron.absent", JOB, |work| {
        edit(work, "absent", |lines| set_job(work, lines, false))
    }),
    State::new("cron.env_present", &["user value"], |work| {
        edit(work, "present", |lines| set_variable(work, lines, true))
    }),
    State::new("cron.env_absent", &["user value"], |work| {
        edit(work, "absent", |lines| set_variable(work, lines, false))
    }),
];

/// Only root may name an account, even its own.
const CRONTAB: &str =
    r#"if [ "$1" = "$(id -un)" ]; then crontab "$2"; else crontab -u "$1" "$2"; fi"#;

/// `change` gets the lines below the heading.
fn edit(
    work: &Work,
    state: &str,
    change: impl Fn(&mut Vec<String>) -> Result<()>,
) -> Result<Verdict> {
    let (name, user) = (&work.step.name, work.step.text("user").unwrap_or("root".into()));
    let output = work.read(Probe(Command::script(CRONTAB).args([&user, "-l"])))?;
    if !output.succeeded()
        && !["no crontab", "No such file"].iter().any(|words| output.complaint().contains(words))
        && !work.is_test
    {
        return Err(Failure::new(output.complaint()));
    }
    let text = output.stdout_text();
    let mut lines = text.lines().map(String::from);
    let foreign: Vec<_> = lines.by_ref().take_while(|line| line != HEADING).collect();
    let old: Vec<_> = lines.collect();
    let mut new = old.clone();
    change(&mut new)?;
    if new == old {
        return Ok(Verdict::unchanged(format!("Cron {name} already {state}")));
    }
    let table = [foreign, vec![HEADING.into()], new].concat().join("\n");
    store(work, &user, &output.stdout, &table)?;
    Ok(work.changed_quietly(
        map! { user => name },
        format!("Cron {name} is now {state}"),
        format!("Cron {name} is set to be {state}"),
    ))
}

fn store(work: &Work, user: &str, listed: &[u8], table: &str) -> Result<()> {
    let sha256 = FileContent::bytes(listed).sha256;
    let store = Command::script(STORE_CRONTAB).args([&sha256, "sh", "-c", CRONTAB, "sh", user]);
    let effect = Effect::unknown(format!("stores the crontab of {user}"));
    work.run_unless_stale(
        &format!("crontab -u {user}"),
        effect,
        store.stdin_text(&format!("{table}\n")),
    )
}

fn set_job(work: &Work, lines: &mut Vec<String>, is_wanted: bool) -> Result<()> {
    let step = work.step;
    let (command, identifier) =
        (step.name.trim(), step.text("identifier").unwrap_or(step.name.trim().into()));
    let is_comment = |line: &String| line.starts_with('#') && !line.starts_with("#DISABLED#");
    let marked = lines.iter().position(|line| {
        is_comment(line) && line.split_once(MARK).is_some_and(|(_, own)| own == identifier)
    });
    let is_unmarked =
        |place: &usize| place.checked_sub(1).is_none_or(|above| !lines[above].contains(MARK));
    let by_command = || {
        (0..lines.len())
            .filter(is_unmarked)
            .find(|place| command_of(&lines[*place]) == Some(command))
    };
    let job = marked.map(|place| place + 1).or_else(by_command);
    let span = job.map_or(lines.len()..lines.len(), |job| {
        job - lines[..job].iter().rev().take_while(|line| is_comment(line)).count()
            ..lines.len().min(job + 1)
    });
    let old_times: Vec<_> = job
        .and_then(|job| lines.get(job))
        .map(|line| line.trim_start_matches("#DISABLED#").split_whitespace().collect())
        .unwrap_or_default();
    let entry = if is_wanted { entry(work, &identifier, &old_times)? } else { vec![] };
    // As in Salt, a job that changes moves to the end.
    if lines[span.clone()] != entry {
        lines.drain(span);
        lines.extend(entry);
    }
    Ok(())
}

fn command_of(line: &str) -> Option<&str> {
    let line = line.strip_prefix("#DISABLED#").unwrap_or(line);
    let times = if line.starts_with('@') { 1 } else { 5 };
    converge_lang::text::words(line, times + 1, false)
        .get(times)
        .copied()
        .filter(|_| !line.starts_with('#'))
}

fn entry(work: &Work, identifier: &str, old_times: &[&str]) -> Result<Vec<String>> {
    const FIELDS: [(&str, u32, u32); 5] = [
        ("minute", 0, 60),
        ("hour", 0, 24),
        ("daymonth", 1, 28),
        ("month", 1, 12),
        ("dayweek", 0, 7),
    ];
    let step = work.step;
    let field = |(place, (name, first, count)): (usize, &(&str, u32, u32))| match step
        .text(name)
        .as_deref()
    {
        // Chosen once, and then kept.
        Some("random") => {
            let chance = chrono::Local::now().timestamp_subsec_nanos();
            old_times
                .get(place)
                .and_then(|old| old.parse().ok())
                .unwrap_or(first + chance % count)
                .to_string()
        }
        given => given.unwrap_or("*").to_owned(),
    };
    let times = step
        .text("special")
        .unwrap_or_else(|| Vec::from_iter(FIELDS.iter().enumerate().map(field)).join(" "));
    let job = format!(
        "{}{times} {}",
        if step.flag("commented", false) { "#DISABLED#" } else { "" },
        step.name.trim()
    );
    if job.contains('\n') || identifier.contains('\n') {
        return Err(step.wrong("name", "one line").into());
    }
    let comment =
        step.text("comment").map(|comment| format!("{} ", comment.trim_end())).unwrap_or_default();
    Ok(format!("{comment}{MARK}{identifier}")
        .lines()
        .map(|line| format!("# {line}"))
        .chain([job])
        .collect())
}

/// Variables come before the jobs.
fn set_variable(work: &Work, lines: &mut Vec<String>, is_wanted: bool) -> Result<()> {
    let name_of = |line: &String| {
        line.split_once('=')
            .map(|(name, _)| name.trim().to_owned())
            .filter(|name| !name.contains([' ', '#']))
    };
    let end = lines.iter().take_while(|line| name_of(line).is_some()).count();
    let found = lines.iter().position(|line| name_of(line).as_ref() == Some(&work.step.name));
    // cron refuses a variable with nothing behind the sign.
    let value = work.step.text("value").filter(|value| !value.is_empty()).unwrap_or("\"\"".into());
    let line = is_wanted.then(|| format!("{}={value}", work.step.name));
    lines.splice(found.map_or(end..end, |place| place..place + 1), line);
    Ok(())
}
