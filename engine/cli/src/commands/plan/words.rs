//! The words that a plan keeps of the command that made it.

use converge_lang::{Diagnostic, Kind, Result, Value, json, secrets, yaml};
use converge_project::playbook::Project;
use converge_run::CommandLine;
use converge_run::saved_plan::Heading;

use crate::commands::resume::withholding;
use crate::program::Invocation;

/// Those of `plan` itself, each with whether it takes a value.
const OWN: [(&str, bool); 5] = [
    ("--out", true),
    ("--detailed-exitcode", false),
    ("--allow-unknown", false),
    ("--fail-on-unknown", false),
    ("--run-probes", false),
];
/// They say how one run is shown, and the job that applies the plan has its own.
const FLEETING: [(&str, bool); 11] = [
    ("--brief", false),
    ("--prometheus", true),
    ("--output", true),
    ("--junit", true),
    ("--summary", true),
    ("--html", true),
    ("--show-secrets", false),
    ("--diff", false),
    ("-D", false),
    ("--check", false),
    ("-C", false),
];
const PILLAR: &str = "pillar=";

fn after_plan(invocation: &Invocation) -> Vec<String> {
    let mut words: Vec<_> =
        invocation.words.iter().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    if let Some(place) = words.iter().position(|word| word == "plan") {
        words.remove(place);
    }
    words
}

fn without(words: Vec<String>, flags: &[(&str, bool)]) -> Vec<String> {
    let (mut kept, mut words) = (Vec::new(), words.into_iter());
    while let Some(word) = words.next() {
        match flags.iter().find(|(flag, _)| word.split('=').next() == Some(flag)) {
            Some((_, true)) if !word.contains('=') => _ = words.next(),
            Some(_) => {}
            None => kept.push(word),
        }
    }
    kept
}

pub(super) fn has_only_own_before_salt(invocation: &Invocation) -> bool {
    without(after_plan(invocation), &OWN).first().is_some_and(|word| word == "salt")
}

/// Those that apply the plan, without the secrets that were given in them.
pub(super) fn lasting(
    invocation: &Invocation,
    extra_vars: &[String],
    project: &Project,
) -> CommandLine {
    let words = without(after_plan(invocation), &OWN);
    let is_salt = words.first().is_some_and(|word| word == "salt");
    // Among Salt's flags, `-C` says what kind of target follows.
    let fleeting = FLEETING.into_iter().filter(|(flag, _)| !is_salt || *flag != "-C");
    let line =
        CommandLine { words: without(words, &Vec::from_iter(fleeting)), ..CommandLine::default() };
    let mut line = withholding::withhold(line, extra_vars, project);
    let is_secret = |word: &mut String| {
        word.strip_prefix(PILLAR)
            .is_some_and(|text| secrets::is_in_value(&yaml::parse_data(text).unwrap_or_default()))
    };
    if is_salt && line.words.extract_if(.., is_secret).count() > 0 {
        line.withheld.push(PILLAR.into());
    }
    line.words.retain(|word| !is_salt || !word.to_lowercase().starts_with("test="));
    line
}

/// `asked` are the flags that give what was withheld and has been typed again.
pub(super) fn with_more(heading: &Heading, mut asked: Vec<String>, more: &[String]) -> Vec<String> {
    let typed = asked.last().and_then(|text| json::parse(text).ok()).unwrap_or_default();
    if let Some(pillar) = typed.get(PILLAR).map(Value::to_string) {
        asked = vec![format!("{PILLAR}{pillar}")];
    }
    let end_of_flags =
        heading.words.iter().position(|word| word == "--").unwrap_or(heading.words.len());
    let (flags, others) = heading.words.split_at(end_of_flags);
    let (pillar, more): (Vec<_>, Vec<_>) =
        [&asked, more].concat().into_iter().partition(|word| word.starts_with(PILLAR));
    [flags, &more, others, &pillar].concat()
}

pub(super) fn check_given(
    heading: &Heading,
    invocation: &Invocation,
    project: &Project,
) -> Result<()> {
    let has_pillar = invocation.words.iter().any(|word| word.to_string_lossy().starts_with(PILLAR));
    let is_given = |name: &&String| {
        if *name == PILLAR {
            has_pillar || invocation.console.is_attended()
        } else {
            project.extra_vars.contains(name)
        }
    };
    let Some(name) = heading.withheld.iter().find(|name| !is_given(name)) else { return Ok(()) };
    let again = if name == PILLAR { format!("{PILLAR}...") } else { format!("-e {name}=...") };
    let problem = format!(
        "the plan was made with `{}`, which holds a secret and was not saved",
        name.trim_end_matches('=')
    );
    Err(Diagnostic::new(Kind::Usage, problem)
        .hint(format!("give it again: `converge apply FILE {again}`")))
}
