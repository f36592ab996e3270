//! `host.*`, in Salt's layout of `/etc/hosts`.

use converge_contract::Result;
use converge_lang::{Map, Value, map};

use super::changing::{TextFile, joined};
use super::{State, Verdict, Work};

pub const STATES: &[State] = &[
    State::new("host.present", &["ip comment clean"], present),
    State::new("host.absent", &["ip"], absent),
    State::new("host.only", &["hostnames"], only),
];

#[derive(Clone, Default)]
struct Entry {
    address: String,
    names: Vec<String>,
    comment: String,
}

impl Entry {
    fn parse(line: &str) -> Option<Self> {
        let (data, comment) = line.split_once('#').unwrap_or((line, ""));
        let mut words = data.split_whitespace().map(String::from);
        Some(Self {
            address: words.next()?,
            names: words.collect(),
            comment: comment.trim().into(),
        })
    }

    /// `gap` comes before the comment.
    fn line(&self, gap: &str) -> String {
        let line = format!("{}\t\t{}", self.address, self.names.join(" "));
        if self.comment.is_empty() { line } else { format!("{line}{gap}# {}", self.comment) }
    }
}

fn read(work: &Work) -> Result<TextFile> {
    TextFile::read(work, work.option("hosts.file").unwrap_or("/etc/hosts".into()))
}

fn entries(text: &str) -> impl Iterator<Item = Entry> {
    text.lines().filter_map(Entry::parse)
}

fn addresses(work: &Work) -> Result<Vec<String>> {
    work.step.required("ip")?;
    Ok(work.step.texts("ip"))
}

/// Salt writes the whole file anew when it adds: one line for each address, and no blank ones.
fn with_entry(text: &str, new: &Entry) -> String {
    let mut rows: Vec<Result<Entry, &str>> = Vec::new();
    let old = text.lines().filter(|line| !line.trim().is_empty());
    for row in old.map(|line| Entry::parse(line).ok_or(line.trim())).chain([Ok(new.clone())]) {
        let is_same = |old: &&mut Entry| row.as_ref().is_ok_and(|it| it.address == old.address);
        match (rows.iter_mut().flatten().find(is_same), row) {
            (Some(old), Ok(mut more)) => {
                more.names.retain(|name| !old.names.contains(name));
                old.names.extend(more.names);
                if !more.comment.is_empty() {
                    old.comment = more.comment;
                }
            }
            (_, row) => rows.push(row),
        }
    }
    joined(rows.into_iter().map(|row| row.map_or_else(String::from, |entry| entry.line("\t\t"))))
}

/// Other lines stay as they are.
fn without_name(text: &str, address: &str, name: &str) -> String {
    let edit = |line: &str| match Entry::parse(line) {
        Some(mut entry) if entry.address == address && entry.names.iter().any(|it| it == name) => {
            entry.names.retain(|own| own != name);
            joined((!entry.names.is_empty()).then(|| entry.line(" ")))
        }
        _ => line.into(),
    };
    text.split_inclusive('\n').map(edit).collect()
}

fn present(work: &Work) -> Result<Verdict> {
    let (step, name, wanted, file) = (work.step, &work.step.name, addresses(work)?, read(work)?);
    let comment = step.text("comment").unwrap_or_default().replace('\n', " ");
    let holders = entries(&file.text).filter(|entry| entry.names.contains(name));
    let holders: Vec<_> = holders.map(|entry| entry.address).collect();
    let has_comment = |address: &String| {
        entries(&file.text).any(|it| it.address == *address && it.comment == comment.trim())
    };
    let added: Vec<_> = wanted.iter().filter(|it| !holders.contains(it)).collect();
    let noted: Vec<_> =
        wanted.iter().filter(|it| !comment.is_empty() && !has_comment(it)).collect();
    let removed: Vec<_> =
        holders.iter().filter(|it| step.flag("clean", false) && !wanted.contains(it)).collect();
    let mut text = file.text.clone();
    for address in added.iter().chain(&noted) {
        let (address, names, comment) = ((*address).clone(), vec![name.clone()], comment.clone());
        text = with_entry(&text, &Entry { address, names, comment });
    }
    let text = removed.iter().fold(text, |text, address| without_name(&text, address, name));
    let list = wanted.join(", ");
    if !file.save(work, &text)? {
        return Ok(Verdict::unchanged(format!("Host {name} ({list}) already present")));
    }
    let each = |all: &[&String], what: &str| Map::from_iter(all.iter().map(|it| (*it, vec![what])));
    let mut changes = map! {
        "added" => each(&added, name), "comment_added" => each(&noted, &comment), "removed" => each(&removed, name),
    };
    changes.retain(|_, listed| Value::is_truthy(listed));
    Ok(work.changed(
        changes,
        format!("Set host {name} ({list})"),
        format!("Host {name} ({list}) would be set"),
    ))
}

fn absent(work: &Work) -> Result<Verdict> {
    let (name, unwanted, file) = (&work.step.name, addresses(work)?, read(work)?);
    let text = unwanted.iter().fold(file.text.clone(), |text, it| without_name(&text, it, name));
    let list = unwanted.join(", ");
    if !file.save(work, &text)? {
        return Ok(Verdict::unchanged(format!("Host {name} ({list}) already absent")));
    }
    Ok(work.changed_quietly(
        map! { "host" => name },
        format!("Removed host {name} ({list})"),
        format!("Host {name} ({list}) needs to be removed"),
    ))
}

fn only(work: &Work) -> Result<Verdict> {
    let (address, file) = (&work.step.name, read(work)?);
    work.step.required("hostnames")?;
    let new = Vec::from_iter(work.step.texts("hostnames").join(" ").split_whitespace()).join(" ");
    let own = entries(&file.text).filter(|entry| entry.address == *address);
    let old = Vec::from_iter(own.flat_map(|entry| entry.names)).join(" ");
    if old == new {
        return Ok(Verdict::unchanged(format!("IP address {address} already set to \"{new}\"")));
    }
    let mut line = (!new.is_empty()).then(|| format!("{address}\t\t{new}"));
    let edit = |old: &str| match Entry::parse(old).filter(|entry| entry.address == *address) {
        Some(_) => line.take(),
        None => Some(old.into()),
    };
    let kept = joined(file.text.split_terminator('\n').filter_map(edit));
    file.save(work, &(kept + &joined(line)))?;
    Ok(work.changed_quietly(
        map! { address => map! { "old" => &old, "new" => &new } },
        format!("Changed {address} from \"{old}\" to \"{new}\""),
        format!("Would change {address} from \"{old}\" to \"{new}\""),
    ))
}
