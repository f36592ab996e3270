//! `iptables.*`. Salt lists each change under `locale`.

mod rule;

use converge_contract::{Effect, Failure, Result, Subject};
use converge_host::Command;
use converge_host::read::Probe;
use converge_lang::{Map, Value, map, shell};
use converge_modules::sbin;

use super::changing::TextFile;
use super::{ANY, State, Verdict, Work, is_common};
use crate::data;

const TABLE: &str = "table family";

pub const STATES: &[State] = &[
    State::new("iptables.append", ANY, |work| rules(work, "-A")),
    State::new("iptables.insert", ANY, |work| rules(work, "-I")),
    State::new("iptables.delete", ANY, |work| rules(work, "-D")),
    State::new("iptables.set_policy", &[TABLE, "chain policy save"], set_policy),
    State::new("iptables.flush", &[TABLE, "chain"], flush),
    State::new("iptables.chain_present", &[TABLE], |work| chain(work, "present")),
    State::new("iptables.chain_absent", &[TABLE], |work| chain(work, "absent")),
];

fn conclude(work: &Work, has_changed: bool, what: &str) -> Verdict {
    let name = &work.step.name;
    match has_changed {
        true => work.changed_quietly(
            map! { "locale" => name },
            format!("iptables {what} for {name} was changed"),
            format!("iptables {what} for {name} needs to be changed"),
        ),
        false => {
            Verdict::unchanged(format!("iptables {what} for {name} is already as it should be"))
        }
    }
}

fn ensure(work: &Work, mut arguments: Map) -> Result<bool> {
    arguments.extend(work.pass("table family=ip_version"));
    work.ensure("iptables", arguments)
}

fn chain(work: &Work, state: &str) -> Result<Verdict> {
    let wish = map! { "chain" => &work.step.name, "state" => state, "chain_management" => true };
    let mut look = wish.clone();
    look.extend(work.pass("table family=ip_version"));
    // Only an empty chain can be removed.
    if state == "absent" && !work.is_test && work.predict("iptables", look)?.changed {
        ensure(work, map! { "chain" => &work.step.name, "flush" => true })?;
    }
    Ok(conclude(work, ensure(work, wish)?, "chain"))
}

fn flush(work: &Work) -> Result<Verdict> {
    let wish = map! { "chain" => work.step.text("chain"), "flush" => true };
    Ok(conclude(work, ensure(work, wish)?, "table"))
}

fn set_policy(work: &Work) -> Result<Verdict> {
    let step = work.step;
    let wish = map! { "chain" => step.required("chain")?, "policy" => step.required("policy")? };
    let has_changed = ensure(work, wish)?;
    Rule(work.pass("family save")).save(work)?;
    Ok(conclude(work, has_changed, "policy"))
}

/// The state's own rule, or those that it lists under `rules`.
fn rules(work: &Work, verb: &str) -> Result<Verdict> {
    let mut own = work.step.arguments.unrendered();
    let listed = own.take("rules").filter(Value::is_truthy);
    let mut has_changed = false;
    for arguments in listed.clone().unwrap_or(own.clone().into()).one_or_many() {
        let mut rule = Rule(data::flattened(arguments));
        rule.0.retain(|name, _| !is_common(&name.to_string()));
        has_changed |= rule.apply(work, verb)?;
        rule.save(work)?;
    }
    if listed.is_some() {
        Rule(own).save(work)?;
    }
    Ok(conclude(work, has_changed, "rule"))
}

/// Its arguments.
struct Rule(Map);

impl Rule {
    fn text(&self, name: &str) -> Option<String> {
        self.0.get(name).filter(|value| !value.is_null()).map(Value::to_string)
    }

    fn is_six(&self) -> bool {
        self.text("family").as_deref() == Some("ipv6")
    }

    fn program(&self) -> &'static str {
        if self.is_six() { "ip6tables" } else { "iptables" }
    }

    fn command(&self, verb: &str, chain: &str) -> Command {
        sbin(self.program()).arg("-w").option("-t", self.text("table")).args([verb, chain])
    }

    /// Tells whether anything changes.
    fn apply(&self, work: &Work, verb: &str) -> Result<bool> {
        let chain = self.text("chain").ok_or_else(|| work.step.wrong("chain", "given"))?;
        let (words, deletes) = (rule::words(&self.0)?, verb == "-D");
        let by_position = deletes && words.is_empty();
        let check = (!by_position).then(|| Probe(self.command("-C", &chain).args(&words)));
        let (checked, listed) = work.read((check, Probe(self.command("-S", &chain))))?;
        let count = listed.stdout_text().lines().filter(|line| line.starts_with("-A")).count();
        let position = self.position(count as i128).filter(|_| verb == "-I" || by_position);
        let is_there = match checked {
            Some(checked) if deletes && checked.status > 1 && !work.is_test => {
                return Err(Failure::new(checked.complaint()));
            }
            Some(checked) => checked.succeeded(),
            None => position.is_some_and(|position| position <= count as i128),
        };
        if is_there != deletes {
            return Ok(false);
        }
        let rule = Some(map! { "rule" => shell::join(&words) });
        let (before, after) = if deletes { (rule, None) } else { (None, rule) };
        let effect = Effect::state(Subject::Other(self.program()), &chain, before, after);
        let command = self.command(verb, &chain).args(position.map(|it| it.to_string()));
        work.run_command(effect, command.args(words)).map(|()| true)
    }

    /// -1 is the place of the last rule.
    fn position(&self, count: i128) -> Option<i128> {
        let given = self.0.get("position")?.to_whole_number()?;
        Some(if given < 0 { (count + given + 1).max(1) } else { given })
    }

    /// `save` is a flag, or the file.
    fn save(&self, work: &Work) -> Result<()> {
        let path = match self.0.get("save") {
            Some(Value::Str(path)) if path.starts_with('/') => path.to_string(),
            Some(flag) if flag.is_truthy() => {
                self.text("save_file").unwrap_or(self.usual_file(work))
            }
            _ => return Ok(()),
        };
        let saved = work.read(Probe(sbin(&format!("{}-save", self.program()))))?;
        if work.is_test && !saved.succeeded() {
            return Ok(());
        }
        let (new, file) =
            (saved.require("list the rules")?.stdout_text(), TextFile::read(work, &path)?);
        if meaning(&new).ne(meaning(&file.text)) {
            let folder = super::parent(&path);
            work.change("file", map! { "path" => folder, "state" => "directory" })?;
            file.save(work, &new)?;
        }
        Ok(())
    }

    fn usual_file(&self, work: &Work) -> String {
        match (work.grain("os_family"), self.is_six()) {
            ("RedHat", _) => format!("/etc/sysconfig/{}", self.program()),
            ("Arch", _) => format!("/etc/iptables/{}.rules", self.program()),
            ("Alpine", false) => "/etc/iptables/rules-save".into(),
            ("Alpine", true) => "/etc/iptables/rules6-save".into(),
            (_, false) => "/etc/iptables/rules.v4".into(),
            (_, true) => "/etc/iptables/rules.v6".into(),
        }
    }
}

/// Saved rules without the times and counters, which differ every time.
fn meaning(saved: &str) -> impl Iterator<Item = &str> {
    saved.lines().filter(|line| !line.starts_with('#')).map(|line| match line.starts_with(':') {
        true => line.rsplit_once(" [").map_or(line, |(chain, _)| chain),
        false => line,
    })
}
