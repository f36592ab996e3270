use converge_host::read::{Content, ProbeQuery};
use converge_host::{Command, Output};
use converge_lang::utf8;

use crate::prelude::*;
use converge_contract::Subject;

/// Answers a question that a Debian package asks when it is configured, or lists its answers.
#[derive(Params)]
#[module(name = "ansible.builtin.debconf", returns("current", "msg", "previous"))]
#[module(prefetchable)]
#[params(together("question", "vtype", "value"))]
#[module(domain = &domains::PACKAGES)]
pub struct Debconf {
    /// The package.
    #[param(alias = "pkg")]
    name: String,
    /// The question, such as `tzdata/Areas`.
    #[param(alias = "selection", alias = "setting")]
    question: Option<String>,
    /// The question's type.
    vtype: Option<Kind>,
    /// The answer. For `multiselect` it may be a list.
    #[param(alias = "answer")]
    value: Option<Value>,
    /// Leave the question marked as not yet asked.
    unseen: bool,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Boolean,
    Error,
    Multiselect,
    Note,
    Password,
    Seen,
    Select,
    String,
    Text,
    Title,
}

/// A package's questions and their answers, without passwords.
struct Answers(String);

impl ProbeQuery for Answers {
    type Answer = Map;

    fn command(&self) -> Command {
        Command::new(["debconf-show", "--", &self.0])
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Map> {
        let text = output.require("read debconf's answers")?.stdout_text();
        let pairs = text.lines().filter_map(|line| line.split_once(':'));
        Ok(pairs
            .map(|(question, answer)| (question.trim_matches(['*', ' ']), answer.trim()))
            .collect())
    }
}

impl Module for Debconf {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let is_secret = self.vtype == Some(Kind::Password);
        let passwords = is_secret.then(|| Content("/var/cache/debconf/passwords.dat".into()));
        let (mut answers, passwords) =
            task.host.read((Answers(self.name.clone()), passwords)).await?;
        let quiet = Outcome::new(map! { "current" => answers.clone(), "msg" => "" });
        let (Some(question), Some(kind), Some(value)) = (&self.question, self.vtype, &self.value)
        else {
            return Ok(quiet.into());
        };
        let wanted = kind.spell(value)?;
        let now = answers.get(question.as_str()).map(|answer| match passwords.flatten() {
            Some(file) => password(&utf8::decode(&file), question).to_owned(),
            None => answer.to_string(),
        });
        let parts = |answer| kind.parts(answer, value.as_list().is_some());
        if now.as_deref().is_some_and(|now| parts(now) == parts(&wanted)) {
            return Ok(quiet.into());
        }

        let shown = |answer: &str, secret: &str| map! { "answer" => if is_secret { secret } else { answer } };
        let (before, after) =
            (now.map(|now| shown(&now, "(hidden)")), shown(&wanted, "(new, hidden)"));
        let effect =
            Effect::state(Subject::Other("debconf question"), question, before, Some(after));
        answers.entry(question.into()).or_insert("".into());
        let current = map! { question => &wanted };
        let diff = task.wants_diff.then(|| {
            let before = map! { question => answers.get(question.as_str()).cloned() };
            map! { "before" => before, "after" => current.clone() }
        });
        let mut plan = Plan::new(Outcome::new(
            map! { "current" => current, "msg" => "", "previous" => answers },
        ));
        plan.predicted.values.extend(diff.map(|diff| ("diff".into(), diff.into())));
        let line = format!("{} {question} {kind} {wanted}\n", self.name);
        plan.run(
            [effect],
            Command::new(["debconf-set-selections"]).flag("-u", self.unseen).stdin_text(&line),
        );
        Ok(plan)
    }
}

impl Kind {
    fn spell(self, value: &Value) -> Result<String> {
        let text = match (self, value.as_list()) {
            (Self::Multiselect, Some(items)) => {
                let names: Option<Vec<_>> = items.iter().map(Value::as_str).collect();
                let invalid =
                    || Failure::new("Invalid value provided: each choice must be a string");
                names.ok_or_else(invalid)?.join(", ")
            }
            (_, Some(_)) => {
                return Err(Failure::new("`value` can be a list only for `multiselect`"));
            }
            (Self::Boolean, _) => value.to_string().to_lowercase(),
            _ => value.to_string(),
        };
        if text.trim().contains('\n') {
            return Err(Failure::new("`value` must be one line"));
        }
        Ok(text.trim().into())
    }

    /// An answer in the form in which it is compared. Only a list's order does not count.
    fn parts(self, answer: &str, is_list: bool) -> Vec<String> {
        let mut parts = match self {
            Self::Multiselect if is_list => {
                answer.split(',').map(|item| item.trim().into()).collect()
            }
            Self::Boolean => vec![answer.to_lowercase()],
            _ => vec![answer.into()],
        };
        parts.sort();
        parts
    }
}

fn password<'a>(database: &'a str, question: &str) -> &'a str {
    let is_its =
        |record: &&str| record.lines().any(|line| line.strip_prefix("Name: ") == Some(question));
    let record = database.split("\n\n").find(is_its).unwrap_or_default();
    record.lines().find_map(|line| line.strip_prefix("Value: ")).unwrap_or_default()
}
