//! `converge doc`: the modules' declarations, as text.

mod describe;
mod reference;

use clap::Args;
use converge_contract::{Declaration, registry};
use converge_lang::{Diagnostic, Kind};
use converge_report::{Console, Tone};

use crate::exit::{Exit, Outcome};
use crate::program::Invocation;

const WIDTH: usize = 100;

/// What the engine does itself, and so no module declares.
const ACTIONS: [(&str, &str); 5] = [
    ("import_role", "Puts a role's tasks here when the playbook is loaded."),
    ("import_tasks", "Puts a file's tasks here when the playbook is loaded."),
    ("include_role", "Runs a role that is chosen when the task is reached."),
    ("include_tasks", "Runs a file of tasks that is chosen when the task is reached."),
    ("meta", "Steers the run: `flush_handlers`, `end_host`, `reset_connection` and others."),
];

#[derive(Args)]
pub(crate) struct DocArgs {
    /// A module's short or full name [default: list them all]
    module: Option<String>,
    /// Describe every module, as Markdown
    #[arg(long, conflicts_with = "module")]
    markdown: bool,
}

pub(crate) fn run(args: &DocArgs, invocation: &Invocation) -> Outcome {
    let console = &invocation.console;
    let Some(name) = &args.module else {
        match args.markdown {
            true => console.bytes(reference::page().as_bytes()),
            false => list(console),
        }
        return Ok(Exit::Success);
    };
    let short = name.trim_start_matches("ansible.builtin.");
    match (registry::find(name), ACTIONS.iter().find(|(action, _)| *action == short)) {
        (Some(module), _) => show(module, console),
        (None, Some((_, help))) => console.line(help),
        (None, None) => {
            let error = Diagnostic::new(Kind::NotFound, format!("converge has no module `{name}`"));
            let known = registry::names().chain(ACTIONS.map(|(action, _)| action));
            return Err(error.suggest(name, known).hint("`converge doc` lists them").into());
        }
    }
    Ok(Exit::Success)
}

fn list(console: &Console) {
    let width = registry::all().map(|(_, module)| module.short_name().len()).max().unwrap_or(0);
    let entry = |name: &str, summary: &str| console.line(&format!("  {name:width$}  {summary}"));
    for (family, modules) in describe::families() {
        console.say(Tone::Strong, family);
        for module in &modules {
            entry(module.short_name(), &describe::summary(module));
        }
        console.line("");
    }
    console.say(Tone::Strong, "engine");
    for (name, help) in &ACTIONS {
        entry(name, help);
    }
    console.line("\n`converge doc MODULE` describes one.");
}

fn show(module: &Declaration, console: &Console) {
    console.say(Tone::Strong, module.full_name());
    for paragraph in describe::paragraphs(module) {
        console.line(&format!("\n{}", wrapped(&paragraph, 0)));
    }
    let parameters = describe::parameters(&module.signature);
    if !parameters.is_empty() {
        console.say(Tone::Strong, "\nParameters");
    }
    for parameter in parameters {
        let name = console.paint(Tone::Strong, &parameter.name);
        console.line(&format!("  {name}  {}", console.paint(Tone::Faint, &parameter.traits)));
        console.line(&wrapped(&parameter.help, 6));
    }
    for note in describe::closing_notes(module) {
        console.line(&format!("\n{}", wrapped(&note, 0)));
    }
}

fn wrapped(text: &str, indent: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(" ".repeat(indent) + word),
        }
    }
    lines.join("\n")
}
