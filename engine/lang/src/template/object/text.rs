//! Objects as text: Python's `str` and `repr`, and what a template prints.

use std::sync::Arc;

use super::{Object, Outcome, Shape, fail, text_size};
use crate::template::python::time;
use crate::template::trail;
use crate::utf8;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Python,
    /// Tuples are shown as lists, and `omit` is left out.
    Output,
}

impl Object {
    /// Python's `str`.
    pub fn text(&self) -> Outcome<Arc<str>> {
        Ok(match self {
            Self::Str(text) | Self::Markup(text) => text.clone(),
            Self::Blank => "".into(),
            Self::Time(moment) => moment.to_string().into(),
            Self::Clock(clock) => time::clock_text(*clock).into(),
            Self::Duration(duration) => time::duration_text(*duration).into(),
            Self::Special(special) if let Some(text) = special.text() => text.text()?,
            _ => self.repr()?.into(),
        })
    }

    pub fn repr(&self) -> Outcome<String> {
        let mut out = String::new();
        self.write(Style::Python, &mut out).map(|()| out)
    }

    /// Appends what `{{ }}` prints among other text.
    pub fn print(&self, out: &mut String) -> Outcome<()> {
        match self {
            Self::Omit => {}
            Self::Bytes(bytes) => out.push_str(&utf8::decode(bytes)),
            Self::List(_) | Self::Dict(_) => self.write(Style::Output, out)?,
            Self::Method(_) => drop(self.plain()?),
            _ => out.push_str(&self.text()?),
        }
        text_size(out.len() as i128).map(drop)
    }

    fn write(&self, style: Style, out: &mut String) -> Outcome<()> {
        let is_shown = |item: &Object| style == Style::Python || !matches!(item, Self::Omit);
        match self.present()? {
            Self::List(list) => {
                let (open, close) = match list.shape() {
                    Shape::Range(arguments) => {
                        out.push_str(&format!("range({arguments})"));
                        return Ok(());
                    }
                    shape if style == Style::Output || !shape.is_tuple() => ("[", "]"),
                    _ => ("(", if list.len() == 1 { ",)" } else { ")" }),
                };
                let items = list.iter().filter(is_shown);
                write_all(out, (open, close), items, |item, out| item.write(style, out))?;
            }
            Self::Dict(dict) => {
                let entries = dict.iter().filter(|(_, value)| is_shown(value));
                write_all(out, ("{", "}"), entries, |(key, value), out| {
                    Self::from_key(key).write(Style::Python, out)?;
                    out.push_str(": ");
                    value.write(style, out)
                })?;
            }
            Self::Time(_) | Self::Clock(_) | Self::Duration(_) => out.push_str(&time::repr(self)),
            Self::Omit => out.push_str("<<Omit>>"),
            Self::Blank => out.push_str("Undefined"),
            Self::Special(_) => return fail(format!("{} cannot be printed", self.describe())),
            _ => out.push_str(&format!("{:?}", self.plain()?)),
        }
        text_size(out.len() as i128).map(drop)
    }
}

fn write_all<T>(
    out: &mut String,
    (open, close): (&str, &str),
    items: impl Iterator<Item = T>,
    write: impl Fn(T, &mut String) -> Outcome<()>,
) -> Outcome<()> {
    trail::deeper(|| {
        out.push_str(open);
        for (index, item) in items.enumerate() {
            out.push_str(if index == 0 { "" } else { ", " });
            write(item, out)?;
        }
        out.push_str(close);
        Ok(())
    })
}
