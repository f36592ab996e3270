//! What applying a plan tells the undo journal.

use std::collections::BTreeSet;

use converge_host::Writer;
use converge_host::journal::Entry;
use converge_host::read::Algorithm;
use converge_host::write::{FileAction, FileChange, Source};
use converge_lang::{Value, secrets};

use crate::{Effect, Result, StateChange, Subject, controller_files};

/// Makes the changes. A large file is hashed for the journal while it is being sent.
pub(crate) async fn change_files(host: &Writer, changes: &[FileChange]) -> Result<()> {
    let hashing = async {
        let mut checksums = Vec::new();
        for change in changes.iter().filter(|_| host.journals_paths()) {
            if let FileAction::Write(write) = &change.action
                && let (Source::Controller(_), None) = (&write.content, &write.sha256)
                && let Ok(sha256) =
                    controller_files::checksum(&write.content, Algorithm::Sha256).await
            {
                checksums.push((&change.path, sha256));
            }
        }
        checksums
    };
    let (changed, checksums) = tokio::join!(host.change_files(changes), hashing);
    changed?;
    for (path, sha256) in checksums {
        host.journal_digest(path, sha256).await?;
    }
    Ok(())
}

/// What must be journaled before a unit is changed.
pub(crate) fn unit_entries(effect: &Effect) -> Vec<Entry> {
    let Effect::State(StateChange { subject: Subject::Unit, name, before: Some(before), after }) =
        effect
    else {
        return Vec::new();
    };
    let entry = |(property, before): (&Value, &Value)| {
        let property = property.to_string();
        let after = after.as_ref().and_then(|after| after.get(&*property)).map(Value::to_string);
        Entry::Unit { name: name.clone(), property, before: before.to_string(), after }
    };
    before.iter().map(entry).collect()
}

/// What must be journaled ahead of these changes, since their names hold secrets.
pub fn secret_entries(effects: &[Effect]) -> Vec<Entry> {
    let mut found = BTreeSet::new();
    for effect in effects.iter().filter(|effect| secrets::are_known() && is_reversible(effect)) {
        let (_, name) = effect.summary();
        found.extend(secrets::places(&name).into_iter().map(|place| name[place].to_owned()));
    }
    found.into_iter().map(|text| Entry::Secret { text }).collect()
}

/// Whether it is of a kind that `undo` takes back.
pub fn is_reversible(effect: &Effect) -> bool {
    matches!(effect, Effect::File(_)) || !unit_entries(effect).is_empty()
}
