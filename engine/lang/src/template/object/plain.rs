//! From objects back to plain values, which reads everything that is still lazy.

use std::sync::{Arc, LazyLock};

use super::{Dict, List, Object, Outcome, Shape, Slot, fail};
use crate::template::trail;
use crate::{Diagnostic, Map, Value};

/// Stands for `omit` within a value. It is known by its address, so no other text can pass for it.
static OMIT_MARKER: LazyLock<Arc<str>> = LazyLock::new(|| "<<Omit>>".into());

pub fn is_omit_marker(text: &Arc<str>) -> bool {
    Arc::ptr_eq(text, &OMIT_MARKER)
}

/// How to make a value, and what was met on the way.
#[derive(Default)]
pub struct Flattening {
    /// Leave `omit` in, for a function whose result becomes an object again.
    pub keeps_omit: bool,
    pub drops_undefined: bool,
    pub renders_keys: bool,
    pub met_omit: bool,
    /// If set, a hole in a mapping is replaced by text, which is known here by its address.
    pub stand_ins: Option<Vec<(Arc<str>, Object)>>,
    /// Something that ansible-core 2.21 refuses in a result, and older versions converted.
    pub met_legacy: Option<Diagnostic>,
}

impl Flattening {
    pub fn value(&mut self, object: &Object) -> Outcome<Value> {
        Ok(match object.present()? {
            Object::Null => Value::Null,
            Object::Bool(flag) => Value::Bool(*flag),
            Object::Int(number) => Value::Int(*number),
            Object::Float(number) => Value::Float(*number),
            Object::Str(text) | Object::Markup(text) => Value::Str(text.clone()),
            Object::Bytes(bytes) => Value::Bytes(bytes.clone()),
            Object::Time(moment) => Value::Timestamp(*moment),
            Object::List(list) => trail::deeper(|| self.list(list))?,
            Object::Dict(dict) => trail::deeper(|| self.dict(dict))?,
            Object::Omit => {
                self.met_omit = true;
                Value::Str(OMIT_MARKER.clone())
            }
            Object::Clock(_) => object.text()?.into(),
            Object::Special(special) if let Some(result) = special.as_result() => {
                self.value(&result)?
            }
            Object::Duration(_) => {
                self.legacy("a timedelta cannot be a result", "add `| string`");
                object.text()?.into()
            }
            Object::Blank => {
                self.legacy("an inline `if` without `else` gave no value", "add `else ''`");
                "".into()
            }
            Object::Method(method) => {
                let name = &method.1;
                let error = Diagnostic::invalid(format!("the method `{name}` cannot be a result"));
                let hint = format!("write `.{name}()` to call it, or `['{name}']` for such a key");
                return Err(error.hint(hint).into());
            }
            _ => return fail(format!("{} cannot be a result", object.describe())),
        })
    }

    /// As [`Self::value`], but a hole may get a stand-in.
    pub fn entry(&mut self, value: Object) -> Outcome<Value> {
        let (Object::Hole(_), Some(stand_ins)) = (&value, &mut self.stand_ins) else {
            return self.value(&value);
        };
        let text = Arc::<str>::from("<<Undefined>>");
        stand_ins.push((text.clone(), value));
        Ok(Value::Str(text))
    }

    /// The object for a value that a function made from this flattening's values.
    pub fn restore(&self, value: Value) -> Object {
        let stand_ins = self.stand_ins.as_deref().unwrap_or_default();
        match value {
            _ if !self.met_omit && stand_ins.is_empty() => value.into(),
            Value::List(items) => items.iter().map(|item| self.restore(item.clone())).collect(),
            Value::Map(map) => Dict::from_iter(
                map.iter().map(|(key, value)| (key.clone(), self.restore(value.clone()))),
            )
            .into(),
            Value::Str(text)
                if let Some(found) =
                    stand_ins.iter().find(|(known, _)| Arc::ptr_eq(known, &text)) =>
            {
                found.1.clone()
            }
            scalar => scalar.into(),
        }
    }

    fn legacy(&mut self, message: &str, hint: &str) {
        self.met_legacy = Some(Diagnostic::invalid(message).hint(hint));
    }

    fn keeps(&self, item: &Object) -> bool {
        match item {
            Object::Omit => self.keeps_omit,
            _ => !(self.drops_undefined && item.is_undefined()),
        }
    }

    fn list(&mut self, list: &List) -> Outcome<Value> {
        if let Shape::Range(_) = list.shape() {
            self.legacy("a range cannot be a result", "add `| list`");
        }
        if let Some(items) = list.data() {
            return Ok(Value::List(items));
        }
        let mut values = Vec::with_capacity(list.len());
        for item in list.iter() {
            if self.keeps(&item) {
                values.push(self.value(&item)?);
            }
        }
        Ok(Value::List(Arc::new(values.into())))
    }

    fn dict(&mut self, dict: &Dict) -> Outcome<Value> {
        if let Some(map) = dict.data() {
            return Ok(Value::Map(map));
        }
        let mut map = Map::new();
        for (key, value) in dict.iter() {
            if self.keeps(&value) {
                let key = if self.renders_keys { dict.rendered_key(&key).key()? } else { key };
                map.insert(key, self.entry(value)?);
            }
        }
        Ok(map.into())
    }
}

impl Object {
    /// The value as an argument for a function of plain values.
    pub fn plain(&self) -> Outcome<Value> {
        Flattening { keeps_omit: true, ..Flattening::default() }.value(self)
    }

    /// Whether making it plain would render nothing more.
    pub fn is_read(&self) -> Outcome<bool> {
        let slots = match self {
            Self::List(list) if list.data().is_none() => Some(list.slots()),
            Self::Dict(dict) => dict.known_slots(),
            _ => return Ok(true),
        };
        let Some(slots) = slots else { return Ok(false) };
        for slot in slots {
            let is_read = match slot {
                Slot::Ready(object) => trail::deeper(|| object.is_read())?,
                Slot::Data(_) => true,
                Slot::Node(..) | Slot::Variable(..) | Slot::Scope(..) => false,
            };
            if !is_read {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The object as the key of a mapping.
    pub fn key(&self) -> Outcome<Value> {
        match self {
            Self::List(list) if *list.shape() != Shape::List => {
                trail::deeper(|| list.iter().map(|item| item.key()).collect())
            }
            Self::List(_) | Self::Dict(_) => fail(format!("{} cannot be a key", self.describe())),
            _ => self.plain(),
        }
    }

    pub fn from_key(key: Value) -> Self {
        match key {
            Value::List(items) => List::from_data(Shape::Tuple, items).into(),
            scalar => scalar.into(),
        }
    }
}
