//! Proof that a string which a template gave was written by the playbook's author.
//!
//! `when: "{{ item }}"` may give text that is then evaluated. Values carry no mark of where they
//! came from, so the author's texts are noted while the template runs and compared afterwards.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Arc;

use super::object::Object;
use super::trail::{self, OnLeaving};
use crate::{Node, Span, Value};

thread_local! {
    static WATCHED: RefCell<Option<Texts>> = const { RefCell::new(None) };
}

#[derive(Default)]
pub struct Texts {
    /// Whole strings from the author's files.
    written: HashSet<Arc<str>>,
    /// Parts of templates, and what was put together from nothing but harmless parts.
    assembled: HashSet<Arc<str>>,
}

pub enum Author {
    /// Also said of a plain path to a variable, which can do nothing but read it.
    Proven,
    Assembled,
    Unknown,
}

impl Texts {
    /// The value as data, but for the strings that the author wrote. None of those has a template.
    pub fn node_of(&self, value: &Value, span: &Span) -> Node {
        match value {
            Value::Str(text) if self.written.contains(text) => Node::text(text.clone(), span),
            Value::List(items) if !self.written.is_empty() => {
                Node::list(Vec::from_iter(items.iter().map(|item| self.node_of(item, span))), span)
            }
            Value::Map(map) if !self.written.is_empty() => {
                let entry = |(key, value): (&Value, _)| {
                    (Node::data(key.clone()), self.node_of(value, span))
                };
                Node::map(map.iter().map(entry).collect(), span)
            }
            _ => Node::data(value.clone()).at(span),
        }
    }

    pub fn author_of(&self, text: &str) -> Author {
        if self.written.contains(text) || is_variable_path(text.trim()) {
            Author::Proven
        } else if self.assembled.contains(text) {
            Author::Assembled
        } else {
            Author::Unknown
        }
    }
}

/// Runs `work`, and notes the author's texts that it reaches.
pub fn watch<T>(work: impl FnOnce() -> T) -> (T, Texts) {
    let mut outer = WATCHED.replace(Some(Texts::default()));
    let _restore = OnLeaving(|| WATCHED.set(outer.take()));
    (work(), WATCHED.take().unwrap_or_default())
}

pub fn note_written(text: &Arc<str>) {
    WATCHED.with_borrow_mut(|texts| texts.as_mut().map(|texts| texts.written.insert(text.clone())));
}

pub fn note_part(text: &Arc<str>) {
    WATCHED
        .with_borrow_mut(|texts| texts.as_mut().map(|texts| texts.assembled.insert(text.clone())));
}

/// Notes `text`, which was made from `parts` alone, if none of them can bring in code.
pub fn note_assembled<'a>(text: &Arc<str>, parts: impl IntoIterator<Item = &'a Object>) {
    if WATCHED.with_borrow(Option::is_some) && parts.into_iter().all(is_harmless) {
        note_part(text);
    }
}

fn are_harmless(mut parts: impl Iterator<Item = Object>) -> bool {
    trail::deeper(|| Ok(parts.all(|part| is_harmless(&part)))).unwrap_or(false)
}

fn is_harmless(part: &Object) -> bool {
    match part {
        Object::Null | Object::Bool(_) | Object::Int(_) | Object::Float(_) => true,
        Object::Str(text) => {
            let is_known =
                |texts: &Texts| texts.written.contains(text) || texts.assembled.contains(text);
            text.chars().all(|c| is_word(c) || c == '.')
                || WATCHED.with_borrow(|texts| texts.as_ref().is_some_and(is_known))
        }
        Object::List(list) => are_harmless(list.iter()),
        Object::Dict(dict) => {
            are_harmless(dict.iter().flat_map(|(key, value)| [key.into(), value]))
        }
        _ => false,
    }
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// `name`, followed by any number of `.name`, `[0]` and `['key']`.
fn is_variable_path(text: &str) -> bool {
    fn after_word(text: &str) -> Option<&str> {
        Some(text.trim_start_matches(is_word)).filter(|rest| rest.len() < text.len())
    }
    fn after_step(text: &str) -> Option<&str> {
        let Some(inside) = text.strip_prefix('[') else {
            return after_word(text.strip_prefix('.')?);
        };
        let rest = match inside.chars().next()? {
            quote @ ('\'' | '"') => {
                let is_plain = |c: char| is_word(c) || "-./:@ ".contains(c);
                inside[1..].trim_start_matches(is_plain).strip_prefix(quote)?
            }
            _ => after_word(inside)?,
        };
        rest.strip_prefix(']')
    }
    std::iter::successors(after_word(text), |rest| after_step(rest)).any(str::is_empty)
}
