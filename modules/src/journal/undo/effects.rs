//! What a survey's steps come to, path by path.

use converge_host::journal::{Before, Kind, ReversalKind};
use converge_host::read::Stat;
use converge_host::write::{Attributes, FileAction, FileChange, Source, Write};
use indexmap::IndexMap;

use super::survey::Survey;
use crate::prelude::*;

impl Survey {
    /// Old content is never shown: nobody has told this process which secrets are in it.
    pub fn effects(&self) -> Vec<Effect> {
        let mut last = IndexMap::new();
        for (_, step) in &self.steps {
            let is_adjustment =
                matches!(step.kind, ReversalKind::Attributes(_) | ReversalKind::Times(_));
            if !is_adjustment || !last.contains_key(&step.path) {
                last.insert(&step.path, &step.kind);
            }
        }
        let effect = |(path, kind): (&String, _)| {
            let now = self.now.get(path);
            Some(Effect::File(FileChange::new(path.clone(), now.cloned(), action(kind, now)?)))
        };
        last.into_iter().filter_map(effect).collect()
    }

    /// The files that come back without their other names.
    pub fn unlinked(&self) -> impl Iterator<Item = &String> {
        self.steps.iter().filter_map(|(_, step)| match &step.kind {
            ReversalKind::PutBack { before, .. } if before.is_hard_linked => Some(&step.path),
            _ => None,
        })
    }
}

fn action(kind: &ReversalKind, now: Option<&Stat>) -> Option<FileAction> {
    Some(match kind {
        ReversalKind::Remove | ReversalKind::RemoveCopy => now.map(|_| FileAction::Remove)?,
        ReversalKind::PutBack { before, .. } if before.kind == Kind::Folder => {
            FileAction::MakeDirectory(difference(before, now))
        }
        ReversalKind::PutBack { copy, before } => FileAction::Write(Box::new(Write {
            attributes: difference(before, now),
            ..Write::new(Source::Host(copy.clone()))
        })),
        ReversalKind::Attributes(before) | ReversalKind::Times(before) => {
            FileAction::SetAttributes(difference(before, now))
        }
    })
}

fn difference(old: &Before, now: Option<&Stat>) -> Attributes {
    let differing = |old: u32, now: Option<u32>| (now != Some(old)).then_some(old);
    Attributes {
        owner: differing(old.uid, now.map(|now| now.uid)).map(|id| id.to_string()),
        group: differing(old.gid, now.map(|now| now.gid)).map(|id| id.to_string()),
        mode: differing(old.mode, now.map(|now| now.mode)),
    }
}
