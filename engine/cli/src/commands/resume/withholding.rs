//! Keeps the secrets among `--extra-vars` out of the saved command line.

use converge_lang::{Diagnostic, Kind, Map, Result, json, secrets};
use converge_project::extra_vars::parse_inline;
use converge_project::playbook::Project;
use converge_report::Console;
use converge_run::CommandLine;

/// `given` are the texts of `--extra-vars`, each of which ends one of the words.
pub(crate) fn withhold(mut line: CommandLine, given: &[String], project: &Project) -> CommandLine {
    for text in given.iter().filter(|text| !text.starts_with('@') && !text.trim().is_empty()) {
        let Ok(variables) = parse_inline(text, project.warnings()) else { continue };
        let (secret, plain): (Vec<_>, Vec<_>) =
            variables.unrendered().into_iter().partition(|(_, value)| secrets::is_in_value(value));
        if secret.is_empty() {
            continue;
        }
        line.withheld.extend(secret.iter().map(|(name, _)| name.to_string()));
        let plain = as_json(plain.into_iter().collect());
        for word in &mut line.words {
            if let Some(flag) = word.strip_suffix(text) {
                *word = format!("{flag}{plain}");
            }
        }
    }
    line.withheld.sort();
    line.withheld.dedup();
    line
}

/// On a terminal, asks for those that the further flags do not name. Returns flags that give them.
pub(crate) fn ask_again(
    withheld: &[String],
    more: &[String],
    console: &Console,
) -> Result<Vec<String>> {
    let mut answers = Map::new();
    let is_named =
        |name: &&String| more.iter().any(|word| word.contains(*name) || word.contains('@'));
    for name in withheld.iter().filter(|name| console.is_attended() && !is_named(name)) {
        let answer = console.ask_secret(&format!("{name}: "))?;
        secrets::hide(&answer);
        answers.set(name, answer);
    }
    Ok(if answers.is_empty() { Vec::new() } else { vec!["-e".into(), as_json(answers)] })
}

pub(super) fn check_given(withheld: &[String], project: &Project) -> Result<()> {
    let Some(name) = withheld.iter().find(|name| !project.extra_vars.contains(name)) else {
        return Ok(());
    };
    let problem = format!("cannot resume without `{name}`, which is a secret and was not saved");
    Err(Diagnostic::new(Kind::Usage, problem)
        .hint(format!("give it again: `converge resume -- -e {name}=...`")))
}

fn as_json(variables: Map) -> String {
    json::dump(&variables.into(), &json::Style::default())
}
