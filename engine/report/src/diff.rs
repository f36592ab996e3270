//! Effects as coloured unified diffs.

use converge_modules::Effect;
use converge_modules::contract::Diff;
use similar::TextDiff;

use crate::{Console, Tone};

/// The painted lines.
pub(crate) fn lines(effects: &[Effect], context: usize, console: &Console) -> Vec<String> {
    let mut lines = Vec::new();
    for diff in effects.iter().flat_map(Effect::diffs) {
        match diff {
            Diff::Note(note) => lines.push(console.paint(Tone::Skipped, &note)),
            Diff::Text { subject, before, after } => {
                let difference = TextDiff::from_lines(&before, &after);
                let (old, new) = (format!("before: {subject}"), format!("after: {subject}"));
                let text = difference
                    .unified_diff()
                    .context_radius(context)
                    .header(&old, &new)
                    .to_string();
                lines.extend(
                    text.split_terminator('\n').map(|line| console.paint(tone(line), line)),
                );
            }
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
