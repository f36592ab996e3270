//! What a template prints, kept as objects so that a lone one keeps its type.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::template::compile::{Form, Reading};
use crate::template::object::{Args, Object, Outcome, Stop, list_size};
use crate::template::place::Origin;
use crate::template::{authorship, secrecy};

pub struct Output {
    pieces: Mutex<Pieces>,
    /// Salt prints as Python does, and whatever it captures is text.
    is_text: bool,
}

#[derive(Default)]
struct Pieces {
    all: Vec<Object>,
    /// Where each macro, `set` block or other capture that is under way began.
    captures: Vec<usize>,
}

impl Output {
    pub fn new(is_text: bool) -> Self {
        Self { pieces: Mutex::default(), is_text }
    }

    pub fn push(&self, piece: Object) -> Outcome<()> {
        let piece = if self.is_text { Object::Str(piece.text()?) } else { piece };
        let mut pieces = self.pieces.lock();
        // Within a capture a hole becomes the result, which `default` may yet replace.
        if pieces.captures.is_empty() {
            piece.present()?;
        }
        pieces.all.push(piece);
        list_size(pieces.all.len() as i128).map(drop)
    }

    pub fn begin_capture(&self) -> usize {
        let mut pieces = self.pieces.lock();
        let start = pieces.all.len();
        pieces.captures.push(start);
        pieces.captures.len()
    }

    /// Ends the innermost capture, or the whole output.
    pub fn finish(&self) -> Outcome<Object> {
        let mut pieces = self.pieces.lock();
        let start = pieces.captures.pop().unwrap_or(0).min(pieces.all.len());
        let captured = pieces.all.split_off(start);
        drop(pieces);
        if self.is_text && captured.is_empty() {
            return Ok("".into());
        }
        joined(captured).or_else(Stop::passed_on)
    }

    /// The output of `work`. If it fails, the captures that it left open end too.
    pub fn capture(&self, work: impl FnOnce() -> Outcome<()>) -> Outcome<Object> {
        let depth = self.begin_capture();
        let outcome = work();
        self.pieces.lock().captures.truncate(depth);
        let captured = self.finish();
        outcome.and(captured)
    }
}

fn joined(mut pieces: Vec<Object>) -> Outcome<Object> {
    if pieces.len() <= 1 {
        return Ok(pieces.pop().unwrap_or(Object::Null));
    }
    let operands = Args { positional: pieces.clone(), ..Args::default() };
    // A short secret may become part of a longer word.
    let result = secrecy::watch(Object::Null, operands, |_, pieces| printed(&pieces.positional))?;
    if let Object::Str(text) = &result {
        authorship::note_assembled(text, &pieces);
    }
    Ok(result)
}

fn printed(pieces: &[Object]) -> Outcome<Object> {
    let mut text = String::new();
    pieces.iter().try_for_each(|piece| piece.print(&mut text))?;
    Ok(text.into())
}

/// Text ends with at least as many line ends as its template does.
pub fn with_final_line_ends(result: Object, origin: &Origin, reading: &Reading) -> Object {
    let count = |text: &str| text.len() - text.trim_end_matches('\n').len();
    // A file's content is text to Ansible, even where it is not UTF-8.
    let text = match &result {
        Object::Bytes(bytes) => Some(crate::utf8::decode(bytes)),
        _ => result.as_str().map(Into::into),
    };
    let (Some(text), Form::Inline | Form::File) = (text, reading.form) else {
        return result;
    };
    let newline = reading.options.as_ref().map_or("\n", |options| &options.newline_sequence);
    match count(origin.text()).saturating_sub(count(&text)) {
        0 => result,
        missing => {
            let text = Arc::from(text.into_owned() + &newline.repeat(missing));
            authorship::note_assembled(&text, [&result]);
            Object::Str(text)
        }
    }
}
