//! The types that parameters can have, and Ansible's lenient conversions to them.

use converge_lang::arguments::{self, FreeForm};
use converge_lang::warnings::LegacyForms;
use converge_lang::{Map, Node, Value, Warnings, json};

use super::{Arguments, Params, Signature};

#[derive(Clone, Debug)]
pub enum ParamKind {
    Text,
    Bool,
    Int,
    Float,
    /// Text in which `~` and `$VARIABLE` are expanded as the host would.
    Path,
    Map,
    Any,
    /// Left unrendered, for the module to evaluate.
    Expression,
    Choice(&'static [&'static str]),
    List(Box<ParamKind>),
    Options(fn() -> Signature),
}

impl PartialEq for ParamKind {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(a), Self::List(b)) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

pub trait ParamType: Sized {
    fn kind() -> ParamKind;

    /// The error continues a sentence that starts with the parameter's name: "must be ...".
    fn convert(node: &Node) -> Result<Self, String>;

    /// The value when the parameter is not given; `None` makes it required.
    fn absent() -> Option<Self> {
        None
    }
}

fn must_be(wanted: &str, value: &Value) -> String {
    match value {
        Value::List(_) | Value::Map(_) => format!("must be {wanted}, not {}", value.describe()),
        _ => format!("must be {wanted}, not `{value}`"),
    }
}

impl ParamType for String {
    fn kind() -> ParamKind {
        ParamKind::Text
    }

    fn convert(node: &Node) -> Result<Self, String> {
        Ok(if node.is_null() { String::new() } else { node.unrendered().to_string() })
    }
}

impl ParamType for bool {
    fn kind() -> ParamKind {
        ParamKind::Bool
    }

    fn convert(node: &Node) -> Result<Self, String> {
        let value = node.unrendered();
        value.to_flag().ok_or_else(|| must_be("true or false", &value))
    }

    fn absent() -> Option<Self> {
        Some(false)
    }
}

macro_rules! integers {
    ($($integer:ty),+) => {$(
        impl ParamType for $integer {
            fn kind() -> ParamKind {
                ParamKind::Int
            }

            fn convert(node: &Node) -> Result<Self, String> {
                let value = node.unrendered();
                let number = value.to_whole_number().ok_or_else(|| must_be("a whole number", &value))?;
                let range = || format!("a number from {} to {}", Self::MIN, Self::MAX);
                number.try_into().map_err(|_| must_be(&range(), &value))
            }
        }
    )+};
}

integers!(u16, u32, u64, i32, i64);

impl ParamType for f64 {
    fn kind() -> ParamKind {
        ParamKind::Float
    }

    fn convert(node: &Node) -> Result<Self, String> {
        let value = node.unrendered();
        let number = value.as_float().or_else(|| value.as_str()?.trim().parse().ok());
        number.ok_or_else(|| must_be("a number", &value))
    }
}

impl ParamType for Value {
    fn kind() -> ParamKind {
        ParamKind::Any
    }

    fn convert(node: &Node) -> Result<Self, String> {
        Ok(node.unrendered())
    }
}

impl ParamType for Node {
    fn kind() -> ParamKind {
        ParamKind::Expression
    }

    fn convert(node: &Node) -> Result<Self, String> {
        Ok(node.clone())
    }
}

impl ParamType for Map {
    fn kind() -> ParamKind {
        ParamKind::Map
    }

    /// Also from JSON text, or from `a=1, b=2`.
    fn convert(node: &Node) -> Result<Self, String> {
        let value = node.unrendered();
        let parsed = match value.as_str() {
            Some(text) if text.starts_with('{') => json::parse(text).ok(),
            Some(text) if text.contains('=') => {
                let words = arguments::parse(&text.replace(',', " "), &node.span, FreeForm::Words);
                words.ok().filter(|w| w.rest.is_none()).map(|words| words.named.unrendered().into())
            }
            _ => Some(value.clone()),
        };
        parsed.as_ref().and_then(Value::as_map).cloned().ok_or_else(|| must_be("a mapping", &value))
    }

    fn absent() -> Option<Self> {
        Some(Map::new())
    }
}

impl<T: ParamType> ParamType for Option<T> {
    fn kind() -> ParamKind {
        T::kind()
    }

    fn convert(node: &Node) -> Result<Self, String> {
        T::convert(node).map(Some)
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: ParamType> ParamType for Vec<T> {
    fn kind() -> ParamKind {
        ParamKind::List(Box::new(T::kind()))
    }

    fn convert(node: &Node) -> Result<Self, String> {
        list_items(node).iter().map(T::convert).collect()
    }

    fn absent() -> Option<Self> {
        Some(Vec::new())
    }
}

/// A list's items, text split at commas, or a lone value.
pub(super) fn list_items(node: &Node) -> Vec<Node> {
    match node.as_str() {
        Some("") => Vec::new(),
        Some(text) => text.split(',').map(Node::data).collect(),
        None => node.one_or_many().to_vec(),
    }
}

impl<T: Params> ParamType for T {
    fn kind() -> ParamKind {
        ParamKind::Options(T::signature)
    }

    fn convert(node: &Node) -> Result<Self, String> {
        let given = converge_lang::NodeMap::from_data(&Map::convert(node)?);
        // Nothing may be silently ignored, and there is no channel for warnings here.
        let (warnings, raised) = Warnings::collected(LegacyForms::Refuse);
        let options = Arguments::bind(&T::signature(), "it", &given, &warnings)
            .and_then(|mut arguments| T::take(&mut arguments));
        match (options, raised.lock().first()) {
            (Ok(options), None) => Ok(options),
            (Ok(_), Some(warning)) => Err(format!("is wrong: {}", warning.message)),
            (Err(failure), _) => Err(format!("is wrong: {}", failure.message)),
        }
    }
}

/// The choice that was written. A boolean picks the one choice that spells it, such as `yes`.
pub fn choose(node: &Node, choices: &[&'static str]) -> Result<&'static str, String> {
    let value = node.unrendered();
    let spells_it = |choice: &&&str| match value.as_bool() {
        Some(flag) => Value::from(**choice).to_flag() == Some(flag),
        None => **choice == value.to_string(),
    };
    let wanted = || format!("one of {}", choices.join(", "));
    choices.iter().find(spells_it).copied().ok_or_else(|| must_be(&wanted(), &value))
}
