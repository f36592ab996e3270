//! An action plugin's task. The plugin runs on the controller's Python, and what it asks of the host
//! is carried out here, so that native modules, the dry run and the journal apply as ever.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use converge_contract::{About, Effect, Failure, Outcome, Plan, Step, Task};
use converge_execute::{Call, Caller, Work};
use converge_host::read::{Content, Probe};
use converge_host::write::{FileAction, FileChange, Source, Write};
use converge_host::{Account, Command, Endpoint, Writer};
use converge_lang::{Map, Node, NodeMap, Value, map, utf8};
use converge_project::lookups::blocking;
use converge_project::python::{ActionPlugin, Callee, wire};
use futures::FutureExt;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;

use super::{Site, TaskContext};

type Result<T> = std::result::Result<T, Failure>;

#[derive(Clone)]
struct Dialogue {
    site: Arc<Site>,
    plugin: ActionPlugin,
    arguments: NodeMap,
    task: Task,
    host: Writer,
    /// Those of the modules and commands so far.
    effects: Vec<Effect>,
    /// Whether a dry run has kept the plugin from something that it may not have meant to hold back.
    was_held_back: bool,
}

impl TaskContext<'_> {
    /// Only running it shows what it does, so even its prediction is a step.
    pub(super) fn plan_action(
        &self,
        plugin: &ActionPlugin,
        arguments: NodeMap,
        task: &Task,
        host: &Writer,
    ) -> Plan {
        let dialogue = Dialogue {
            site: self.site.clone(),
            plugin: plugin.clone(),
            arguments,
            task: task.clone(),
            host: host.clone(),
            effects: Vec::new(),
            was_held_back: false,
        };
        let (mut plan, dry) = (Plan::new(Outcome::default()), dialogue.clone());
        plan.predict_by(|_| dry.hold());
        let effect = Effect::unknown(format!("runs the action plugin `{}`", plugin.name));
        plan.add([effect], Step::opaque(|_, _| dialogue.hold()));
        plan
    }
}

impl Dialogue {
    async fn hold(mut self) -> Result<Outcome> {
        let site = self.site.clone();
        let python = site.runner.project.python();
        let (socket, mut request) = python.start_action()?;
        let broken = |error: std::io::Error| {
            Failure::new(format!("Python ended while a plugin was running: {error}"))
        };
        let socket = socket.set_nonblocking(true).and_then(|()| UnixStream::from_std(socket));
        let mut line = BufReader::new(socket.map_err(broken)?);
        request.extend(self.request()?);
        let mut outgoing = Value::from(request);
        loop {
            let message = wire::from_line(&exchange(&mut line, &outgoing).await.map_err(broken)?)?;
            outgoing = match blocking(|| python.attend_to(&message, Some(&self.task.templar))) {
                Some(answer) => answer,
                None if message.get("checks").is_none() => return self.conclude(&message),
                None => match self.carry_out(&message).await {
                    Ok(answer) => answer.into(),
                    Err(failure) if failure.unreachable => {
                        map! { "unreachable" => &failure.message }.into()
                    }
                    Err(failure) => map! { "error" => &failure.message }.into(),
                },
            };
        }
    }

    fn request(&self) -> Result<Map> {
        let (task, frame) = (&self.task, &self.site.task.frame);
        let becoming = match self.host.account() {
            Account::Become(wanted) => Some(wanted),
            Account::Login => None,
        };
        let shared = map! {
            "become" => becoming.is_some(),
            "become_user" => becoming.map(|it| it.user.clone()),
            "become_method" => becoming.map(|it| it.method.name()),
            "check_mode" => task.is_dry_run,
            "diff" => task.wants_diff,
            "no_log" => task.is_hidden,
        };
        let mut keywords = map! {
            "action" => self.site.task.action.name(),
            "args" => wire::marked(&Node::map(self.arguments.clone(), &task.span), &task.templar),
            "async_val" => task.background.as_ref().map_or(0, |job| job.limit.as_secs()),
            "delegate_to" => task.delegate.clone(),
            "environment" => vec![task.host.environment().iter().cloned().collect::<Map>()],
            "name" => &self.site.info.name,
        };
        let mut context = match self.host.endpoint() {
            Endpoint::Ssh(to) => map! {
                "connection" => "ssh", "remote_addr" => &to.host, "port" => to.port, "remote_user" => to.user.clone(),
            },
            Endpoint::Local(_) => {
                map! { "connection" => "local", "remote_addr" => task.host_name.clone() }
            }
            Endpoint::Guest(_) => {
                map! { "connection" => "guest", "remote_addr" => task.host_name.clone() }
            }
        };
        keywords.extend(shared.clone());
        context.extend(shared);
        Ok(map! {
            "name" => &self.plugin.name,
            "plugin" => &self.plugin.plugin,
            "task" => keywords,
            "context" => context,
            "verbosity" => task.verbosity,
            "folder" => utf8::from_path(frame.playbook_dir()),
            "search_path" => Value::from_iter(frame.search_path().folders().iter().map(utf8::from_path)),
        })
    }

    fn conclude(self, message: &Value) -> Result<Outcome> {
        if self.was_held_back {
            let reason =
                format!("the action plugin ({}) does not support check mode", self.plugin.name);
            return Ok(Outcome::default().with("msg", reason).skipped());
        }
        if let Some(reason) = message.get("unreachable") {
            return Err(converge_host::HostError::Unreachable(reason.to_string()).into());
        }
        if let Some(error) = wire::error_in(message) {
            return Err(Failure::from(error).aborted());
        }
        let nothing = || Failure::new(format!("`{}` returned no mapping", self.plugin.name));
        let values = message.get("result").and_then(Value::as_map).ok_or_else(nothing)?;
        let mut outcome = converge_python::outcome_of(values.clone(), &self.task)?;
        outcome.is_message = values.flag("_ansible_verbose_always");
        if !self.effects.is_empty() {
            outcome.learned = Some(self.effects);
        }
        Ok(outcome)
    }

    async fn carry_out(&mut self, question: &Value) -> Result<Map> {
        let flag = |name| question.get(name).is_some_and(Value::is_truthy);
        let text = |name| question.get(name).map(Value::to_string);
        let account = if flag("becomes") { self.host.account().clone() } else { Account::Login };
        // A plugin may turn check mode off for a call, as a task may, and then sees the real host.
        let is_same = account == *self.host.account() && flag("checks") == self.task.is_dry_run;
        let host =
            if is_same { self.host.clone() } else { self.host.as_other(account, flag("checks")) };
        if let Some(name) = text("module") {
            let arguments =
                question.get("arguments").and_then(Value::as_map).cloned().unwrap_or_default();
            let background = self.task.background.clone().filter(|_| flag("is_job"));
            let task = Task {
                host: (*host).clone(),
                is_dry_run: flag("checks"),
                wants_values: true,
                background,
                warned: Arc::default(),
                ..self.task.clone()
            };
            return Ok(
                map! { "result" => self.call_module(&name, arguments, &task, &host).await? },
            );
        }
        if let Some(path) = text("fetch") {
            let missing = || Failure::new(format!("`{path}` is not there"));
            let content = host.read(Content(path.clone())).await?.ok_or_else(missing)?;
            return Ok(map! { "content" => BASE64_STANDARD.encode(content) });
        }
        if flag("reset") {
            host.reconnect().await;
            return Ok(Map::new());
        }
        let is_errand = flag("is_errand");
        if flag("checks") && !is_errand && !self.plugin.knows_check_mode {
            self.was_held_back = true;
            return Err(Failure::new("not in check mode"));
        }
        if let Some((source, path)) = text("put").zip(text("to")) {
            return self.put(&host, &source, path, is_errand).await;
        }
        let input = BASE64_STANDARD.decode(text("input").unwrap_or_default()).unwrap_or_default();
        let command =
            Command::new(["/bin/sh".into(), "-c".into(), text("command").unwrap_or_default()])
                .stdin(input);
        let output = if flag("checks") {
            host.read(Probe(command)).await?
        } else {
            host.run(command).await?
        };
        if !is_errand && !flag("checks") {
            self.effects.push(Effect::unknown(format!("`{}` runs a command", self.plugin.name)));
        }
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|bytes| BASE64_STANDARD.encode(bytes));
        Ok(map! { "status" => output.status, "stdout" => stdout, "stderr" => stderr })
    }

    async fn call_module(
        &mut self,
        name: &str,
        arguments: Map,
        task: &Task,
        host: &Writer,
    ) -> Result<Map> {
        let (python, nodes) = (self.site.runner.project.python(), NodeMap::from_data(&arguments));
        let callee = blocking(|| python.callee(name, &nodes, &self.site.task.frame))?;
        let (about, work): (&About, _) = match &callee {
            Callee::Native(module) => (&module.about, Work::Module(module, &nodes)),
            Callee::Python(module) => (
                &converge_python::DECLARATION.about,
                Work::Planning(module.plan(arguments, task).boxed()),
            ),
        };
        let call = Call { about, task, host, time_limit: None };
        let executed = Box::pin(call.execute(work, &Nested)).await?;
        if let Some(failure) = executed.failure.filter(|failure| failure.unreachable) {
            return Err(failure);
        }
        let mut values = executed.result.to_value().as_map().cloned().unwrap_or_default();
        // A plugin may test for the key itself.
        values.retain(|key, value| *key != "failed".into() || value.is_truthy());
        self.effects.extend(executed.result.effects);
        Ok(values)
    }

    /// A scratch file is kept out of the journal and the dry run's overlay.
    async fn put(
        &mut self,
        host: &Writer,
        source: &str,
        path: String,
        is_scratch: bool,
    ) -> Result<Map> {
        let before = host.read(converge_host::read::StatOf::path(&path)).await?;
        let write = Write::new(Source::Controller(utf8::to_path(source)));
        let change = FileChange::new(path, before, FileAction::Write(Box::new(write)));
        if is_scratch {
            host.as_account(host.account().clone()).change_files(&[change]).await?;
            return Ok(Map::new());
        }
        match self.task.is_dry_run {
            true => host.plan_change(&change, true).await?,
            false => host.change_files(std::slice::from_ref(&change)).await?,
        }
        self.effects.push(Effect::File(change));
        Ok(Map::new())
    }
}

async fn exchange(line: &mut BufReader<UnixStream>, message: &Value) -> std::io::Result<String> {
    let mut answer = String::new();
    line.write_all(wire::to_line(message).as_bytes()).await?;
    match line.read_line(&mut answer).await? {
        0 => Err(std::io::ErrorKind::UnexpectedEof.into()),
        _ => Ok(answer),
    }
}

/// The task itself has begun already, and is killed as a whole.
struct Nested;

impl Caller for Nested {
    /// A saved plan has the plugin's task as a whole.
    async fn admit(&self, _: &[Effect]) -> Result<()> {
        Ok(())
    }

    async fn begin(&self, _: &[Effect]) -> Result<bool> {
        Ok(true)
    }

    async fn killed(&self) {
        std::future::pending().await
    }
}
