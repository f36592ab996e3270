//! Python's `str.format`.

use super::spec::{Spec, converted};
use crate::library::time::strftime;
use crate::template::object::{Dict, Object, Outcome, fail, text_size};

struct Formatter<'a> {
    positional: &'a [Object],
    named: &'a Dict,
    /// How many `{}` there have been, and whether there was a `{0}`. The two cannot be mixed.
    automatic: usize,
    is_manual: bool,
}

pub fn format(template: &str, positional: &[Object], named: &Dict) -> Outcome<Object> {
    Formatter { positional, named, automatic: 0, is_manual: false }
        .fill(template, 0)
        .map(Object::from)
}

impl Formatter<'_> {
    fn fill(&mut self, template: &str, depth: usize) -> Outcome<String> {
        let (mut out, mut rest) = (String::new(), template);
        while let Some(start) = rest.find(['{', '}']) {
            out.push_str(&rest[..start]);
            rest = &rest[start..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                out.push_str(&rest[..1]);
                rest = &rest[2..];
                continue;
            }
            let Some(end) = closing_brace(rest).filter(|_| depth < 2) else {
                return fail(
                    "a brace in the format has no partner; write `{{` or `}}` for a brace itself",
                );
            };
            out.push_str(&self.field(&rest[1..end], depth)?);
            text_size(out.len() as i128)?;
            rest = &rest[end + 1..];
        }
        Ok(out + rest)
    }

    fn field(&mut self, field: &str, depth: usize) -> Outcome<String> {
        let path_end =
            field.split(':').next().and_then(|name| name.rfind('[')).and_then(|_| field.find(']'));
        let colon =
            field.match_indices(':').map(|(index, _)| index).find(|index| Some(*index) > path_end);
        let (name, spec) =
            colon.map_or((field, ""), |colon| (&field[..colon], &field[colon + 1..]));
        let value = match name.rsplit_once('!') {
            Some((path, kind @ ("s" | "r" | "a"))) => {
                converted(&self.value(path)?, kind.parse().unwrap_or('s'))?.into()
            }
            _ => self.value(name)?,
        };
        match (&value, &*self.fill(spec, depth + 1)?) {
            (_, "") => Ok(value.text()?.to_string()),
            (Object::Time(moment), pattern) => Ok(strftime(moment, pattern)),
            (_, spec) => Spec::parse(spec)?.apply(&value),
        }
    }

    /// A number or name, followed by any number of `.attribute` and `[key]`.
    fn value(&mut self, path: &str) -> Outcome<Object> {
        let step_end = |text: &str| text.find(['.', '[']).unwrap_or(text.len());
        let (name, mut rest) = path.split_at(step_end(path));
        let mut value = self.argument(name)?;
        while let (Some(found), false) = (&value, rest.is_empty()) {
            let (key, after) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')).unzip();
            (value, rest) = match (key.zip(after), rest.strip_prefix('.')) {
                (Some((key, after)), _) => {
                    (found.own_item(&key.parse().map_or_else(|_| key.into(), Object::Int)), after)
                }
                (_, Some(rest)) => {
                    (found.own_attribute(&rest[..step_end(rest)].into()), &rest[step_end(rest)..])
                }
                _ => (None, ""),
            };
        }
        value.map_or_else(|| fail(format!("the format has no value for `{{{path}}}`")), Ok)
    }

    fn argument(&mut self, name: &str) -> Outcome<Option<Object>> {
        let index = match name.parse() {
            Ok(index) => {
                self.is_manual = true;
                index
            }
            Err(_) if name.is_empty() => {
                self.automatic += 1;
                self.automatic - 1
            }
            Err(_) => return Ok(self.named.get(&name.into())),
        };
        if self.is_manual && self.automatic > 0 {
            return fail("the format mixes `{}` with numbered fields");
        }
        Ok(self.positional.get(index).cloned())
    }
}

/// The position of the brace that closes the one that the text starts with.
fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.strip_prefix('{')?;
    text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })
}
