//! Draws a diagnostic: the message, the source that it points at, notes and hints.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use converge_lang::{Diagnostic, Span, secrets};

use crate::console::harmless;

#[derive(Clone, Copy)]
pub(crate) enum Severity {
    Error,
    Warning,
}

/// Under Ansible's names it starts as Ansible's do, and has its quotes, since scripts search for those.
pub(crate) fn render(
    severity: Severity,
    diagnostic: &Diagnostic,
    coloured: bool,
    as_ansible: bool,
) -> String {
    let (level, label) = match severity {
        Severity::Error => (Level::ERROR, "[ERROR]"),
        Severity::Warning => (Level::WARNING, "[WARNING]"),
    };
    let message = shown(&diagnostic.message);
    let title = Group::with_title(match as_ansible {
        true => level.with_name(label).primary_title(message.replace('`', "'")),
        false => level.primary_title(message),
    });
    let mut groups = vec![with_source(title, &diagnostic.span)];
    for (note, span) in &diagnostic.notes {
        groups.push(with_source(Group::with_title(Level::NOTE.secondary_title(shown(note))), span));
    }
    let hints =
        diagnostic.hints.iter().map(|hint| Level::HELP.with_name("hint").message(shown(hint)));
    let last = groups.pop().map(|last| last.elements(hints));
    groups.extend(last);
    let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&groups)
}

fn shown(text: &str) -> String {
    harmless(&secrets::mask(text)).into_owned()
}

fn with_source<'a>(group: Group<'a>, span: &'a Span) -> Group<'a> {
    let (Some(file), Some((line, column))) = (span.file(), span.line_and_column()) else {
        return group;
    };
    let path = shortened(file.path());
    if !span.may_be_quoted() || file.text().is_empty() {
        return group.element(Origin::path(path).line(line).char_column(column));
    }
    // A span may cover a whole task: its first line is enough to find it by.
    let range = span.range();
    let first_line = file.text()[range.clone()].lines().next().unwrap_or_default().trim_end();
    let annotation = AnnotationKind::Primary.span(range.start..range.start + first_line.len());
    let snippet: Snippet<'_, Annotation<'_>> = Snippet::source(secrets::mask_in_place(file.text()));
    group.element(snippet.path(path).annotation(annotation))
}

/// The path from the current folder, if it lies below it.
pub(crate) fn shortened(path: &std::path::Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}

/// `file:line`, or nothing for a span that is nowhere.
pub fn place(span: &Span) -> String {
    let known = span.file().zip(span.line_and_column());
    known.map(|(file, (line, _))| format!("{}:{line}", shortened(file.path()))).unwrap_or_default()
}
