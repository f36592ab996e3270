//! What Compose says that it does, read from its plain progress lines.

use crate::prelude::*;
use converge_contract::Subject;

/// The statuses with which Compose begins a piece of work.
const WORK: &[&str] = &[
    "Creating",
    "Starting",
    "Restarting",
    "Stopping",
    "Killing",
    "Removing",
    "Recreate",
    "Recreating",
    "Pulling",
    "Building",
];
/// The statuses of an image's layer that really is fetched.
const FETCHING: &[&str] = &["Pulling fs layer", "Downloading", "Extracting", "Pull complete"];

const WARNING: &str = " level=warning msg=";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub what: &'static str,
    pub id: String,
    pub status: String,
}

pub fn parse(progress: &str) -> Vec<Event> {
    progress.lines().filter_map(Event::parse).collect()
}

/// Whether all that Compose said is known to mean that there is nothing to do.
pub fn is_idle(progress: &str) -> bool {
    let is_running = |line| Event::parse(line).is_some_and(|event| event.status == "Running");
    progress
        .lines()
        .all(|line| line.trim().is_empty() || line.contains(WARNING) || is_running(line))
}

/// The warnings among the progress lines, as in `time="…" level=warning msg="…"`.
pub fn warnings(progress: &str) -> impl Iterator<Item = String> {
    let messages = progress.lines().filter_map(|line| line.split_once(WARNING));
    messages.map(|(_, message)| {
        let words = converge_lang::shell::split(message).unwrap_or_default();
        words.into_iter().next().unwrap_or_else(|| message.into())
    })
}

/// Why Compose failed: what it said, without its account of the work that went well.
pub fn reason(progress: &str) -> String {
    let is_routine =
        |line: &&str| Event::parse(line).is_some_and(|event| !event.status.starts_with("Error"));
    let lines: Vec<_> = progress.lines().filter(|line| !is_routine(line)).map(str::trim).collect();
    if lines.is_empty() { progress.into() } else { lines.join("\n") }
}

impl Event {
    fn parse(line: &str) -> Option<Self> {
        let line = line.trim_start();
        let line = line.strip_prefix("DRY-RUN MODE -").unwrap_or(line);
        let words: Vec<_> = line.split_whitespace().collect();
        let kinds = ["container", "network", "volume", "image", "service"];
        let is_named = |kind: &&str| {
            words.first().is_some_and(|word| *word != *kind && word.eq_ignore_ascii_case(kind))
        };
        let (what, id, status) = match (kinds.into_iter().find(is_named), &words[..]) {
            (Some(what), [_, id, status @ ..]) if !status.is_empty() => {
                (what, id, status.join(" "))
            }
            (_, [id, status @ ("Pulling" | "Building")]) => ("service", id, (*status).into()),
            (_, [id, status @ ..])
                if id.len() == 12 && id.bytes().all(|b| b.is_ascii_hexdigit()) =>
            {
                let status = status.join(" ");
                (
                    "image-layer",
                    id,
                    (*FETCHING.iter().find(|known| status.starts_with(**known))?).into(),
                )
            }
            _ => return None,
        };
        Some(Self { what, id: (*id).into(), status })
    }

    pub fn starting(container: &str) -> Self {
        Self::of_container(container, "Starting")
    }

    pub fn of_container(name: &str, status: &str) -> Self {
        Self { what: "container", id: name.into(), status: status.into() }
    }

    pub fn is_work(&self) -> bool {
        WORK.contains(&self.status.as_str())
    }

    /// Asking a registry is no change, but fetching a layer is.
    pub fn is_change(&self, ignores_builds: bool) -> bool {
        match self.status.as_str() {
            "Pulling" => false,
            "Building" => !ignores_builds,
            _ => self.is_work() || self.what == "image-layer",
        }
    }

    pub fn makes_container(&self) -> bool {
        self.what == "container"
            && ["Creating", "Recreate", "Recreating"].contains(&self.status.as_str())
    }

    pub fn action(&self) -> Map {
        map! { "what" => self.what, "id" => &self.id, "status" => &self.status }
    }

    /// `before` is the state of the container, if this is about one that exists.
    pub fn effect(&self, before: Option<&str>) -> Effect {
        let state = |state: &str| Some(map! { "state" => state });
        let (before, after) = match self.status.as_str() {
            "Pulling" => return Effect::unknown(format!("pulls the image for {}", self.id)),
            "Building" => return Effect::unknown(format!("builds the image for {}", self.id)),
            "Creating" => (None, Some(Map::new())),
            "Removing" => (state(before.unwrap_or("present")), None),
            "Starting" => (state(before.unwrap_or("created")), state("running")),
            "Restarting" => (before.and_then(state), state("restarted")),
            "Stopping" | "Killing" => (before.and_then(state), state("exited")),
            _ => (before.and_then(state), state("recreated")),
        };
        Effect::state(Subject::Other(self.what), &self.id, before, after)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_work_and_layers_are_changes() {
        let changes = |line| parse(line).iter().any(|event| event.is_change(true));
        assert!(changes(" DRY-RUN MODE -  Container a-web-1  Recreate"));
        assert!(changes(" Volume \"a_data\"  Creating"));
        assert!(changes(" d4660d915884 Downloading [==>   ]  1MB/2MB"));
        for quiet in [
            " web Pulling ",
            " Image web:1 Pulling",
            " Container a-web-1  Running",
            " d4660d915884 Already exists",
        ] {
            assert!(!changes(quiet), "{quiet}");
        }
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(200))]

        #[test]
        fn names_are_read_back(name in "[a-zA-Z0-9][a-zA-Z0-9_.-]{0,14}", noise in "[ -~é]{0,30}") {
            let events = parse(&format!("{noise}\n Container {name}  Starting\n"));
            prop_assert_eq!(events.last(), Some(&Event::starting(&name)));
        }
    }
}
