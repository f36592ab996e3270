use std::time::{Duration, Instant};

use converge_contract::privacy;
use converge_host::Reader;
use converge_host::read::{Attempt, Content, StatOf};
use converge_lang::regex::{Flags, Regex};
use converge_lang::secrets;
use tokio::time::sleep;

use super::sockets::Port;
use super::wait_for_connection::seconds;
use crate::files::describe;
use crate::prelude::*;

/// Waits for a port or a file, as the host sees it. With neither, waits for `timeout`.
#[derive(Params)]
#[module(
    name = "ansible.builtin.wait_for",
    no_check_mode,
    returns("elapsed", "match_groups", "match_groupdict", "path", "port", "search_regex", "state")
)]
#[module(only_reads)]
#[params(exclusive("port", "path"))]
#[module(domain = &domains::NETWORK, on_router = OnRouter::Controller)]
pub struct WaitFor {
    /// The name or address that has the port.
    #[param(default = "127.0.0.1")]
    host: String,
    /// The TCP port.
    port: Option<u16>,
    /// The file.
    path: Option<HostPath>,
    /// What to wait for; `drained` is a port without connections.
    #[param(default = "started")]
    state: State,
    /// A regular expression that the file must contain, or the port send.
    search_regex: Option<String>,
    /// Seconds after which to give up.
    #[param(default = "300")]
    timeout: u32,
    /// Seconds for each connection.
    #[param(default = "5")]
    connect_timeout: u32,
    /// Seconds to wait before the first look.
    #[param(default = "0")]
    delay: u32,
    /// Seconds between looks.
    #[param(default = "1")]
    sleep: u32,
    /// The message on giving up.
    msg: Option<String>,
    /// The states in which a connection keeps a port from being drained.
    #[param(default = "ESTABLISHED,FIN_WAIT1,FIN_WAIT2,SYN_RECV,SYN_SENT,TIME_WAIT")]
    active_connection_states: Vec<String>,
    /// Peers whose connections do not.
    exclude_hosts: Vec<String>,
}

#[derive(Choice, Clone, Copy, PartialEq)]
enum State {
    Started,
    Present,
    Stopped,
    Absent,
    Drained,
}

impl Module for WaitFor {
    async fn plan(mut self, task: &Task) -> Result<Plan> {
        self.port = self.port.filter(|port| *port != 0);
        self.path = self.path.filter(|path| !path.is_empty());
        if self.path.is_some() && matches!(self.state, State::Stopped | State::Drained) {
            let message = format!(
                "state={} should only be used for checking a port in the wait_for module",
                self.state
            );
            return Err(Failure::at(message, &task.span));
        }
        if !self.exclude_hosts.is_empty() && self.state != State::Drained {
            return Err(Failure::at("exclude_hosts should only be with state=drained", &task.span));
        }
        let pattern = self.search_regex.as_deref().map(|text| Regex::new(text, Flags::MULTILINE));
        let pattern = pattern.transpose().map_err(|error| error.at(&task.span))?;
        let mut plan = Plan::new(Outcome::default());
        plan.report(|host, _| async move { self.wait(&host, pattern.as_ref()).await });
        Ok(plan)
    }
}

impl WaitFor {
    async fn wait(&self, host: &Reader, pattern: Option<&Regex>) -> Result<Outcome> {
        let started = Instant::now();
        let left = || seconds(self.timeout).saturating_sub(started.elapsed());
        sleep(seconds(self.delay)).await;
        let found = loop {
            if let Some(found) = self.look(host, pattern, left().max(seconds(1))).await? {
                break found;
            }
            sleep(seconds(self.sleep)).await;
            if left().is_zero() {
                let message = self.msg.clone().unwrap_or_else(|| self.complaint());
                return Err(Failure::new(message).with("elapsed", started.elapsed().as_secs()));
            }
        };
        let mut values = map! {
            "elapsed" => started.elapsed().as_secs(),
            "match_groups" => Vec::<Value>::new(),
            "match_groupdict" => Map::new(),
            "path" => self.path.as_deref(),
            "port" => self.port,
            "search_regex" => self.search_regex.clone(),
            "state" => self.state.to_string(),
        };
        values.extend(found);
        Ok(Outcome::new(values))
    }

    fn wants_it_gone(&self) -> bool {
        matches!(self.state, State::Stopped | State::Absent)
    }

    /// More values for the result, once the wait is over.
    async fn look(
        &self,
        host: &Reader,
        pattern: Option<&Regex>,
        left: Duration,
    ) -> Result<Option<Map>> {
        if let Some(path) = &self.path {
            return self.look_at_file(host, path, pattern).await;
        }
        let Some(number) = self.port else {
            sleep(seconds(self.timeout)).await;
            return Ok(Some(Map::new()));
        };
        let port = Port { host, name: &self.host, number };
        let patience = seconds(self.connect_timeout).min(left);
        let is_over = match self.state {
            State::Drained => {
                !port.is_busy(&self.active_connection_states, &self.exclude_hosts).await?
            }
            _ if self.wants_it_gone() => !port.answers(patience, None, left).await?,
            _ => port.answers(patience, pattern, left).await?,
        };
        Ok(is_over.then(Map::new))
    }

    async fn look_at_file(
        &self,
        host: &Reader,
        path: &str,
        pattern: Option<&Regex>,
    ) -> Result<Option<Map>> {
        let content = pattern.map(|_| Attempt(Content(path.to_owned())));
        let (stat, content) = host.read((StatOf::target(path), content)).await?;
        if self.wants_it_gone() {
            return Ok(stat.is_none().then(Map::new));
        }
        let Some(mut values) = stat.as_ref().map(describe::values) else { return Ok(None) };
        if let Some(pattern) = pattern {
            let bytes = content.and_then(Result::ok).flatten().unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            let Some(found) = pattern.search(&text)? else { return Ok(None) };
            let groups = found.groups().collect::<Value>();
            if !secrets::shows_private_files()
                && privacy::public(host, &[path], &[]).await.is_empty()
            {
                secrets::hide_each_whole(&groups);
            }
            values.set("match_groups", groups);
            values.set("match_groupdict", found.named_groups().collect::<Map>());
        }
        Ok(Some(values))
    }

    fn complaint(&self) -> String {
        let port = format!("{}:{}", self.host, self.port.unwrap_or_default());
        let what = match (&self.path, &self.search_regex) {
            (Some(path), _) if self.wants_it_gone() => format!("{path} to be absent."),
            (None, _) if self.wants_it_gone() => format!("{port} to stop."),
            _ if self.state == State::Drained => format!("{port} to drain"),
            (path, Some(text)) => {
                format!("search string {text} in {}", path.as_deref().unwrap_or(&port))
            }
            (Some(path), None) => format!("file {path}"),
            (None, None) => port,
        };
        format!("Timeout when waiting for {what}")
    }
}
