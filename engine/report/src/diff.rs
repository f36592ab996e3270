//! Effects as unified diffs.

use std::collections::HashSet;

use converge_contract::Diff;
use converge_contract::Effect;
use converge_lang::secrets::{self, MASK};
use converge_run::TaskResult;
use similar::TextDiff;

use crate::record::Difference;
use crate::{Console, Tone};

pub(crate) fn of(result: &TaskResult, context: usize) -> Vec<Difference> {
    let mask = |text: &str| secrets::mask(text).into_owned();
    let difference = |diff| match diff {
        Diff::Note(note) => Difference::Note { note: mask(&note) },
        Diff::Text { subject, before, after } => {
            let differs = before != after;
            // Masked first, since the marks of a diff would split a secret of several lines.
            let (subject, before, after) = (mask(&subject), mask(&before), mask(&after));
            let before = without_former_secrets(&before, &after);
            if differs && before == after {
                return Difference::Note { note: format!("{subject}: only secrets differ") };
            }
            let (old, new) = (format!("before: {subject}"), format!("after: {subject}"));
            let lines = TextDiff::from_lines(&before, &after);
            let unified =
                lines.unified_diff().context_radius(context).header(&old, &new).to_string();
            Difference::Text { subject, unified }
        }
    };
    result.effects.iter().flat_map(|effect| permitted(effect, result)).map(difference).collect()
}

/// The effect's diffs, with a note in the place of a private file's content.
fn permitted(effect: &Effect, result: &TaskResult) -> Vec<Diff> {
    let private = match effect {
        Effect::File(change) if !result.public_files.contains(&change.path) => Some(&change.path),
        _ => None,
    };
    let private = private.filter(|_| !secrets::shows_private_files());
    let withhold = |diff| match diff {
        Diff::Text { subject, .. } if Some(&subject) == private => Diff::withheld(&subject),
        other => other,
    };
    effect.diffs().into_iter().map(withhold).collect()
}

/// What a secret replaces was probably one too, though this run has never seen it.
fn without_former_secrets(before: &str, after: &str) -> String {
    let leads: HashSet<_> =
        after.lines().filter_map(|line| Some(line.split_once(MASK)?.0)).collect();
    let kept: HashSet<_> = after.lines().collect();
    let cover = |line: &str| {
        let lead =
            leads.iter().filter(|lead| line.starts_with(**lead)).max_by_key(|lead| lead.len());
        match lead.filter(|_| !kept.contains(line.trim_end_matches(['\r', '\n']))) {
            Some(lead) => format!("{lead}(hidden)\n"),
            None => line.to_owned(),
        }
    };
    before.split_inclusive('\n').map(cover).collect()
}

/// The painted lines.
pub(crate) fn lines(differences: &[Difference], console: &Console) -> Vec<String> {
    let mut lines = Vec::new();
    for difference in differences {
        match difference {
            Difference::Note { note } => lines.push(console.paint(Tone::Skipped, note)),
            Difference::Text { unified, .. } => lines
                .extend(unified.split_terminator('\n').map(|line| console.paint(tone(line), line))),
        }
    }
    lines
}

fn tone(line: &str) -> Tone {
    match line.as_bytes().first() {
        Some(b'+') => Tone::Good,
        Some(b'-') => Tone::Bad,
        Some(b'@') => Tone::Skipped,
        _ => Tone::Plain,
    }
}
