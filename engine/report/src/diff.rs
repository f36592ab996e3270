//! Effects as unified diffs.

use converge_modules::Effect;
use converge_modules::contract::Diff;
use converge_run::TaskResult;
use similar::TextDiff;

use crate::record::Difference;
use crate::{Console, Tone};

pub(crate) fn of(result: &TaskResult, context: usize) -> Vec<Difference> {
    let mask = |text: &str| result.secrets.mask(text);
    let difference = |diff| match diff {
        Diff::Note(note) => Difference::Note { note: mask(&note) },
        Diff::Text { subject, before, after } => {
            // Masked first, since the marks of a diff would split a secret of several lines.
            let (subject, before, after) = (mask(&subject), mask(&before), mask(&after));
            let (old, new) = (format!("before: {subject}"), format!("after: {subject}"));
            let lines = TextDiff::from_lines(&before, &after);
            let unified =
                lines.unified_diff().context_radius(context).header(&old, &new).to_string();
            Difference::Text { subject, unified }
        }
    };
    result.effects.iter().flat_map(Effect::diffs).map(difference).collect()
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
