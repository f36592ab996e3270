use std::time::Duration;

use crate::prelude::*;
use converge_contract::Prompt;
use converge_contract::timing::Stopwatch;

/// Waits for a while, or until the user answers a prompt.
#[derive(Params)]
#[module(
    name = "ansible.builtin.pause",
    on_controller,
    once,
    returns("user_input", "start", "stop", "delta", "echo", "rc", "stdout", "stderr")
)]
#[module(only_reads)]
#[params(exclusive("minutes", "seconds"))]
pub struct Pause {
    /// How many minutes to wait.
    minutes: Option<f64>,
    /// How many seconds to wait; at least one.
    seconds: Option<f64>,
    /// What to show. Without a time, the answer is returned as `user_input`.
    prompt: Option<String>,
    /// Show the answer as it is typed.
    #[param(default = "true")]
    echo: bool,
}

impl Module for Pause {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let watch = Stopwatch::start();
        let answer = match self.seconds.or(self.minutes.map(|minutes| minutes.trunc() * 60.0)) {
            Some(seconds) => {
                // A warning is the one thing that is shown while the task still runs.
                if let Some(text) = &self.prompt {
                    task.warn(text);
                }
                tokio::time::sleep(Duration::from_secs((seconds as u64).max(1))).await;
                String::new()
            }
            None => self.ask(task).await,
        };
        let (unit, length) =
            if self.seconds.is_some() { ("seconds", 1.0) } else { ("minutes", 60.0) };
        let waited = Value::from((watch.elapsed().as_secs_f64() / length * 100.0).round() / 100.0);
        let (start, stop) = watch.moments();
        let values = map! {
            "start" => start,
            "stop" => stop,
            "delta" => watch.elapsed().as_secs(),
            "echo" => self.echo,
            "rc" => 0,
            "stdout" => format!("Paused for {waited} {unit}"),
            "stderr" => "",
            "user_input" => answer,
        };
        Ok(Outcome::new(values).into())
    }
}

impl Pause {
    async fn ask(&self, task: &Task) -> String {
        let text = self.prompt.as_deref().unwrap_or("Press Enter to go on, or Ctrl-C to stop");
        let answer = task.controller.prompt(Prompt { text: text.into(), echo: self.echo }).await;
        answer.unwrap_or_else(|| {
            task.warn("not waiting for an answer, since there is no terminal to ask on");
            String::new()
        })
    }
}
