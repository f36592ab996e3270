//! `converge inventory`: shows hosts, groups and variables as `ansible-inventory` does.

use converge_lang::{Diagnostic, Kind, Result, Value, json, secrets};
use converge_project::files::write_atomically;
use converge_project::inventory::{Listing, to_yaml};
use converge_project::{Inventory, paths};

use crate::arguments::ProjectArgs;
use crate::context::Context;
use crate::exit::{self, Outcome};
use crate::program::{Invocation, Persona};

#[derive(clap::Args)]
pub(crate) struct InventoryArgs {
    /// With --graph, the group to start from
    #[arg(default_value = "all")]
    group: String,
    /// Show everything, as an inventory script would
    #[arg(long)]
    list: bool,
    /// Show groups and hosts as a tree
    #[arg(long)]
    graph: bool,
    /// Show one host's variables
    #[arg(long, value_name = "HOST")]
    host: Option<String>,
    /// Write YAML rather than JSON
    #[arg(short, long)]
    yaml: bool,
    /// With --graph, show variables too
    #[arg(long)]
    vars: bool,
    /// Show variables where they are set, rather than as each host sees them
    #[arg(long)]
    export: bool,
    /// Write to this file
    #[arg(long, value_name = "FILE")]
    output: Option<String>,
    /// Also read the group_vars and host_vars in this folder
    #[arg(long, value_name = "FOLDER")]
    playbook_dir: Option<String>,
    /// Do not mask what comes from a vault
    #[arg(long)]
    show_secrets: bool,
    #[command(flatten)]
    project: ProjectArgs,
}

fn usage(message: &str) -> Diagnostic {
    Diagnostic::new(Kind::Usage, message)
}

pub(crate) fn run(arguments: &InventoryArgs, invocation: &Invocation) -> Outcome {
    let actions = [arguments.list, arguments.graph, arguments.host.is_some()];
    if actions.iter().filter(|is_given| **is_given).count() != 1 {
        let error = usage("give one of `--list`, `--graph` and `--host`");
        return exit::conclude(Err(error), invocation);
    }
    if arguments.show_secrets {
        secrets::show();
    }
    let context = Context::new(invocation, &arguments.project)?;
    let inventory = context.inventory(&arguments.project, &context.project(&arguments.project)?)?;
    let write = |text: String| match &arguments.output {
        Some(path) => write_atomically(&paths::expand_here(path), text.as_bytes()),
        None => {
            context.console.line(&text);
            Ok(())
        }
    };
    exit::conclude(show(arguments, &inventory, &context).and_then(write), invocation)
}

fn show(arguments: &InventoryArgs, inventory: &Inventory, context: &Context) -> Result<String> {
    let settings = &context.settings;
    let given = arguments.playbook_dir.as_deref().map(paths::from_argument);
    let playbook_dir =
        given.or(settings.playbook_dir.clone()).unwrap_or_else(|| paths::from_argument("."));
    let limit = arguments.project.limit.as_ref().filter(|_| arguments.list);
    let listing = Listing {
        inventory,
        playbook_dirs: &[playbook_dir],
        // Programs take their variables from `ansible-inventory`.
        masks: context.persona != Persona::Ansible,
        export: arguments.export || settings.inventory_export,
        limit: limit
            .map(|pattern| inventory.select(pattern).map(Vec::into_iter))
            .transpose()?
            .map(Iterator::collect),
    };
    if arguments.graph {
        return Ok(listing.as_graph(&arguments.group, arguments.vars)?.join("\n"));
    }
    let data: Value = match &arguments.host {
        Some(pattern) => match &inventory.selection(pattern)?.hosts[..] {
            [host] => listing.host(host)?,
            [] => return Err(inventory.no_match(pattern).with_kind(Kind::Usage)),
            _ => return Err(usage("`--host` needs a pattern that matches just one host")),
        },
        None if arguments.yaml => listing.as_yaml()?,
        None => listing.as_script()?,
    };
    if arguments.yaml {
        return Ok(to_yaml(&data)?.trim_end_matches('\n').to_owned());
    }
    let style = json::Style { sort_keys: true, ensure_ascii: false, ..json::Style::indented(4) };
    Ok(json::dump(&data, &style))
}
