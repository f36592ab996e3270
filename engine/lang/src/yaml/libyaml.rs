//! A safe face on libyaml's parser and emitter, which Ansible uses too.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_void};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::{null, null_mut};

use libyaml_rs as sys;

#[derive(Debug)]
pub enum Event {
    StreamStart,
    StreamEnd,
    DocumentStart { explicit: bool },
    DocumentEnd { explicit: bool },
    Alias(String),
    Scalar(Properties, Scalar),
    ListStart(Properties, Layout),
    ListEnd,
    MapStart(Properties, Layout),
    MapEnd,
}

#[derive(Debug, Default)]
pub struct Properties {
    pub anchor: Option<String>,
    pub tag: Option<String>,
}

#[derive(Debug)]
pub struct Scalar {
    pub text: String,
    /// Only for emitting. The default is the plainest style that fits.
    pub style: Option<ScalarStyle>,
    /// Whether the type follows from the text alone.
    pub plain_implicit: bool,
    /// Whether the type follows from the text being quoted.
    pub quoted_implicit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarStyle {
    SingleQuoted,
    DoubleQuoted,
    Literal,
    Folded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Block,
    Flow,
}

/// libyaml's complaint, and the construct that it was reading. Both have a byte offset.
#[derive(Debug)]
pub struct Problem {
    pub message: String,
    pub offset: usize,
    pub context: Option<(String, usize)>,
}

/// libyaml keeps pointers into its own state, so that state lives behind a raw pointer.
fn allocate<T>() -> *mut T {
    Box::into_raw(Box::<T>::new_uninit()).cast()
}

/// # Safety
/// The pointer comes from [`allocate`] and is not used again.
unsafe fn release<T>(pointer: *mut T) {
    drop(unsafe { Box::from_raw(pointer.cast::<MaybeUninit<T>>()) });
}

/// # Safety
/// The pointer is null or points to a C string.
unsafe fn owned<T>(pointer: *const T) -> Option<String> {
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer.cast::<c_char>()) });
    text.map(|text| text.to_string_lossy().into_owned())
}

pub struct Parser<'text> {
    state: *mut sys::yaml_parser_t,
    /// The length of the byte-order mark, which libyaml leaves out of its offsets.
    skipped: usize,
    text: PhantomData<&'text str>,
}

impl<'text> Parser<'text> {
    pub fn new(whole: &'text str) -> Self {
        let text = whole.trim_start_matches('\u{feff}');
        let state = allocate();
        // SAFETY: the state is initialised first (which cannot fail), and the text outlives it.
        unsafe {
            let _ = sys::yaml_parser_initialize(state);
            sys::yaml_parser_set_input_string(state, text.as_ptr(), text.len() as u64);
        }
        Self { state, skipped: whole.len() - text.len(), text: PhantomData }
    }

    fn offset(&self, index: u64) -> usize {
        self.skipped + index as usize
    }

    /// The next event, with its range of bytes.
    pub fn next_event(&mut self) -> Result<(Event, Range<usize>), Problem> {
        let mut slot = MaybeUninit::uninit();
        // SAFETY: the event is read only after a successful parse, and copied before it is freed.
        unsafe {
            if !sys::yaml_parser_parse(self.state, slot.as_mut_ptr()).ok {
                return Err(self.problem());
            }
            let raw = slot.assume_init_ref();
            let read = (
                copy_event(raw),
                self.offset(raw.start_mark.index)..self.offset(raw.end_mark.index),
            );
            sys::yaml_event_delete(slot.as_mut_ptr());
            Ok(read)
        }
    }

    fn problem(&self) -> Problem {
        // SAFETY: the state is initialised, and its messages are static C strings or null.
        unsafe {
            let state = &*self.state;
            let is_unreadable = state.error == sys::YAML_READER_ERROR;
            let offset =
                if is_unreadable { state.problem_offset } else { state.problem_mark.index };
            Problem {
                message: owned(state.problem).unwrap_or_default(),
                offset: self.offset(offset),
                context: owned(state.context)
                    .map(|text| (text, self.offset(state.context_mark.index))),
            }
        }
    }
}

impl Drop for Parser<'_> {
    fn drop(&mut self) {
        // SAFETY: the state was initialised in `new`, and this is its last use.
        unsafe {
            sys::yaml_parser_delete(self.state);
            release(self.state);
        }
    }
}

/// # Safety
/// The event was filled in by the parser, so its type says which part of the union is valid.
unsafe fn copy_event(raw: &sys::yaml_event_t) -> Event {
    let layout = |is_flow| if is_flow { Layout::Flow } else { Layout::Block };
    unsafe {
        let properties =
            |anchor: *mut u8, tag: *mut u8| Properties { anchor: owned(anchor), tag: owned(tag) };
        match raw.type_ {
            sys::YAML_STREAM_START_EVENT => Event::StreamStart,
            sys::YAML_DOCUMENT_START_EVENT => {
                Event::DocumentStart { explicit: !raw.data.document_start.implicit }
            }
            sys::YAML_DOCUMENT_END_EVENT => {
                Event::DocumentEnd { explicit: !raw.data.document_end.implicit }
            }
            sys::YAML_ALIAS_EVENT => Event::Alias(owned(raw.data.alias.anchor).unwrap_or_default()),
            sys::YAML_SCALAR_EVENT => {
                let data = raw.data.scalar;
                let bytes = std::slice::from_raw_parts(data.value, data.length as usize);
                let scalar = Scalar {
                    text: String::from_utf8_lossy(bytes).into_owned(),
                    style: None,
                    plain_implicit: data.plain_implicit,
                    quoted_implicit: data.quoted_implicit,
                };
                Event::Scalar(properties(data.anchor, data.tag), scalar)
            }
            sys::YAML_SEQUENCE_START_EVENT => {
                let data = raw.data.sequence_start;
                let is_flow = data.style == sys::YAML_FLOW_SEQUENCE_STYLE;
                Event::ListStart(properties(data.anchor, data.tag), layout(is_flow))
            }
            sys::YAML_MAPPING_START_EVENT => {
                let data = raw.data.mapping_start;
                let is_flow = data.style == sys::YAML_FLOW_MAPPING_STYLE;
                Event::MapStart(properties(data.anchor, data.tag), layout(is_flow))
            }
            sys::YAML_SEQUENCE_END_EVENT => Event::ListEnd,
            sys::YAML_MAPPING_END_EVENT => Event::MapEnd,
            _ => Event::StreamEnd,
        }
    }
}

/// Writes events as text. `None` means that they do not form a stream of documents.
pub fn emit(
    events: &[Event],
    indent: i32,
    width: i32,
    canonical: bool,
    unicode: bool,
) -> Option<String> {
    unsafe fn append(output: *mut c_void, bytes: *mut u8, size: u64) -> i32 {
        // SAFETY: `output` is the vector below, and libyaml passes its own buffer.
        unsafe {
            let bytes = std::slice::from_raw_parts(bytes, size as usize);
            (*output.cast::<Vec<u8>>()).extend_from_slice(bytes);
        }
        1
    }

    let mut output = Vec::<u8>::new();
    let state = allocate();
    // SAFETY: the state is initialised first and freed last; the emitter owns each event it gets.
    let is_written = unsafe {
        let _ = sys::yaml_emitter_initialize(state);
        sys::yaml_emitter_set_output(state, append, (&raw mut output).cast());
        sys::yaml_emitter_set_unicode(state, unicode);
        sys::yaml_emitter_set_indent(state, indent);
        sys::yaml_emitter_set_width(state, width);
        sys::yaml_emitter_set_canonical(state, canonical);
        let is_written = events.iter().all(|event| {
            let mut slot = MaybeUninit::uninit();
            fill_event(event, slot.as_mut_ptr())
                && sys::yaml_emitter_emit(state, slot.as_mut_ptr()).ok
        });
        sys::yaml_emitter_delete(state);
        release(state);
        is_written
    };
    String::from_utf8(output).ok().filter(|_| is_written)
}

/// # Safety
/// `slot` is valid for writing. libyaml copies the strings.
unsafe fn fill_event(event: &Event, slot: *mut sys::yaml_event_t) -> bool {
    let (anchor, tag) = match event {
        Event::Alias(name) => (Some(name.as_str()), None),
        Event::Scalar(given, _) | Event::ListStart(given, _) | Event::MapStart(given, _) => {
            (given.anchor.as_deref(), given.tag.as_deref())
        }
        _ => (None, None),
    };
    let strings = [anchor, tag].map(|text| CString::new(text?).ok());
    let [anchor, tag] =
        strings.each_ref().map(|s| s.as_ref().map_or(null(), |s| s.as_ptr().cast()));
    let outcome = unsafe {
        match event {
            Event::StreamStart => {
                sys::yaml_stream_start_event_initialize(slot, sys::YAML_UTF8_ENCODING)
            }
            Event::StreamEnd => sys::yaml_stream_end_event_initialize(slot),
            Event::DocumentStart { explicit } => {
                let none = null_mut();
                sys::yaml_document_start_event_initialize(slot, null_mut(), none, none, !explicit)
            }
            Event::DocumentEnd { explicit } => {
                sys::yaml_document_end_event_initialize(slot, !explicit)
            }
            Event::Alias(_) => sys::yaml_alias_event_initialize(slot, anchor),
            Event::Scalar(_, scalar) => {
                let Ok(length) = i32::try_from(scalar.text.len()) else { return false };
                sys::yaml_scalar_event_initialize(
                    slot,
                    anchor,
                    tag,
                    scalar.text.as_ptr(),
                    length,
                    scalar.plain_implicit,
                    scalar.quoted_implicit,
                    raw_style(scalar.style),
                )
            }
            Event::ListStart(_, layout) => {
                let style = match layout {
                    Layout::Block => sys::YAML_BLOCK_SEQUENCE_STYLE,
                    Layout::Flow => sys::YAML_FLOW_SEQUENCE_STYLE,
                };
                sys::yaml_sequence_start_event_initialize(slot, anchor, tag, true, style)
            }
            Event::MapStart(_, layout) => {
                let style = match layout {
                    Layout::Block => sys::YAML_BLOCK_MAPPING_STYLE,
                    Layout::Flow => sys::YAML_FLOW_MAPPING_STYLE,
                };
                sys::yaml_mapping_start_event_initialize(slot, anchor, tag, true, style)
            }
            Event::ListEnd => sys::yaml_sequence_end_event_initialize(slot),
            Event::MapEnd => sys::yaml_mapping_end_event_initialize(slot),
        }
    };
    outcome.ok
}

fn raw_style(style: Option<ScalarStyle>) -> sys::yaml_scalar_style_t {
    match style {
        None => sys::YAML_PLAIN_SCALAR_STYLE,
        Some(ScalarStyle::SingleQuoted) => sys::YAML_SINGLE_QUOTED_SCALAR_STYLE,
        Some(ScalarStyle::DoubleQuoted) => sys::YAML_DOUBLE_QUOTED_SCALAR_STYLE,
        Some(ScalarStyle::Literal) => sys::YAML_LITERAL_SCALAR_STYLE,
        Some(ScalarStyle::Folded) => sys::YAML_FOLDED_SCALAR_STYLE,
    }
}
