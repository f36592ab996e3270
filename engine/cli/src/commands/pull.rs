//! `converge pull` and `ansible-pull`: applies a checkout to this machine, and to no other that its
//! inventory lists.

use converge_bootstrap::identity::{self, ExtraInventory, Identity};
pub(crate) use converge_bootstrap::pull::{AnsiblePullArgs, PullArgs};
use converge_bootstrap::pull::{Content, Memory, Pull, PullJob};
use converge_lang::vault::Keyring;
use converge_lang::{Diagnostic, Kind, Result, map};
use converge_project::Files;

use crate::arguments::{ProjectArgs, parse};
use crate::commands::playbook::{self, Purpose};
use crate::commands::salt;
use crate::context::Context;
use crate::exit::{self, Exit, Outcome};
use crate::program::Invocation;

/// The run is limited to this group, since the machine's own name may also be that of a group.
const OWN_GROUP: &str = "this_machine";
const LOCALHOST: [&str; 2] = ["localhost", "127.0.0.1"];

pub(crate) fn run(args: &PullArgs, invocation: &Invocation) -> Outcome {
    match args.job.url.is_empty() && !args.job.is_ansible && args.job.playbooks.is_empty() {
        true => perform(&as_last_time(args)?, invocation),
        false => perform(args, invocation),
    }
}

/// The last pull's flags, and over them those that are given now.
fn as_last_time(args: &PullArgs) -> Result<PullArgs> {
    let memory = Memory::recall()?.ok_or_else(|| {
        Diagnostic::new(Kind::Usage, "this machine remembers no pull")
            .hint("name the repository: `converge pull URL`")
    })?;
    let more = [
        args.identity.words(),
        args.schedule.words(),
        Vec::from_iter(args.install.then(|| "--install".into())),
    ];
    let given = args.job.words(more.concat());
    let flags =
        |words: &[String]| Vec::from_iter(words.iter().take_while(|word| *word != "--").cloned());
    let others = memory.words.iter().skip_while(|word| *word != "--").skip(1).cloned();
    parse([flags(&memory.words), flags(&given)].concat(), &Vec::from_iter(others))
}

fn perform(args: &PullArgs, invocation: &Invocation) -> Outcome {
    if args.install && invocation.supplied.vault_password().is_some() {
        let error =
            Diagnostic::new(Kind::Usage, "later pulls would not have CONVERGE_VAULT_PASSWORD");
        return Err(error.hint("give `--vault-password-file` with a path on this machine").into());
    }
    let pull = Pull::start(args, &invocation.console)?;
    let outcome = match pull.update() {
        Ok(commit) => apply(&pull, &commit, args, invocation),
        // There, fetching is a task that fails.
        Err(error) if args.job.is_ansible => {
            invocation.console.error(&error);
            return Ok(Exit::HostFailed);
        }
        Err(error) => return Err(error.into()),
    };
    pull.finish()?;
    outcome
}

fn apply(pull: &Pull, commit: &str, args: &PullArgs, invocation: &Invocation) -> Outcome {
    pull.enter()?;
    let found = quiet_context(invocation)
        .and_then(|context| Content::find(args, &context.settings, &context.warnings));
    let content = match found {
        Ok(content) => content,
        Err(error) => return exit::conclude(Err(error), invocation),
    };
    let mut exit = Exit::Success;
    pull.apply(commit, &content, || -> Outcome<bool> {
        exit = launch(&content, &args.job, invocation)?;
        Ok(exit == Exit::Success)
    })?;
    Ok(exit)
}

fn launch(content: &Content, job: &PullJob, invocation: &Invocation) -> Outcome {
    match content {
        Content::Playbooks { names, identity: Some(own) } => {
            as_machine(names, own, job, invocation)
        }
        Content::Playbooks { names, identity: None } => as_ansible(names, job, invocation),
        Content::States(tree) => {
            let flags = [&["--local".to_owned()], &tree.flags()[..], &job.passed.words()].concat();
            let mut args: salt::SaltArgs = parse(flags, &["state.highstate".into()])?;
            args.run.is_pull = true;
            salt::run(&args, invocation)
        }
    }
}

/// The run itself gives the warnings about the settings.
fn quiet_context(invocation: &Invocation) -> Result<Context> {
    Context::with_warnings(invocation, &ProjectArgs::default(), drop)
}

/// Only this machine is made local, so a task that is delegated to another host still goes there.
fn as_machine(
    names: &[String],
    identity: &Identity,
    job: &PullJob,
    invocation: &Invocation,
) -> Outcome {
    let context = quiet_context(invocation)?;
    let given = ProjectArgs { inventory: job.passed.values("inventory"), ..ProjectArgs::default() };
    let name = listed_name(identity, &given, &context).unwrap_or_else(|| identity.id.clone());
    let groups = [&identity.roles[..], &[OWN_GROUP.to_owned()]].concat();
    let own = ExtraInventory::new(
        std::slice::from_ref(&name),
        &groups,
        &map! { "ansible_connection" => "local" },
    )?;
    let sources = context.inventory_sources(&given).into_iter().chain([own.path.clone()]);
    let mut words: Vec<_> = sources.map(|source| format!("--inventory={source}")).collect();
    words.push(format!("--limit={OWN_GROUP},localhost"));
    words.extend(job.passed.without("inventory").without("connection").words());
    let mut args: playbook::PlaybookArgs = parse(words, names)?;
    args.run.is_pull = true;
    let (exit, recap) = playbook::run_for(Purpose::Nested, &args, invocation)?;
    if exit == Exit::Success && recap.hosts.is_empty() && !job.passed.has("list-hosts") {
        let roles = match &identity.roles[..] {
            [] => "no role".into(),
            roles => format!("the role {}", roles.join(", ")),
        };
        let error = Diagnostic::invalid(format!(
            "no task is for this machine, which is `{name}` with {roles}"
        ));
        return Err(error
            .hint("a play's `hosts` may be `all`, `localhost`, that name or a role")
            .into());
    }
    Ok(exit)
}

/// What the inventory calls this machine. Under a second name, each task for `all` would run twice.
fn listed_name(identity: &Identity, given: &ProjectArgs, context: &Context) -> Option<String> {
    // The run asks for the passwords, and reports what is wrong with the inventory.
    let project =
        context.project_with(given, Keyring::default(), Files::passing_over_secrets).ok()?;
    let inventory = context.inventory(given, &project).ok()?;
    let own = if identity.is_given { vec![identity.id.clone()] } else { identity::host_names() };
    let mut names = own.into_iter().chain(LOCALHOST.map(String::from));
    names.find(|name| inventory.host_names().any(|listed| **listed == **name))
}

fn as_ansible(names: &[String], job: &PullJob, invocation: &Invocation) -> Outcome {
    let own = [&LOCALHOST.map(String::from), &identity::host_names()[..]].concat();
    let words = ["--connection=local".to_owned(), format!("--limit={}", own.join(","))];
    let args = parse([&words, &job.passed.words()[..]].concat(), names)?;
    Ok(playbook::run_for(Purpose::Nested, &args, invocation)?.0)
}
