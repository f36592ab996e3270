//! Python's arithmetic, on numbers, strings and lists.

use super::{List, Object, Outcome, Shape, fail, list_size, text_size};
use crate::Diagnostic;
use crate::template::builtins::escaped;
use crate::template::python::{percent, time};

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
    /// Jinja's `~`.
    Concatenate,
}

impl Operator {
    pub fn apply(self, left: &Object, right: &Object) -> Outcome<Object> {
        use Object::{Bytes, Markup, Str};
        match (self, left.present()?, right.present()?) {
            (Self::Concatenate, ..) => joined(&left.text()?, &right.text()?).map(Str),
            (Self::Add, Str(a), Str(b)) => joined(a, b).map(Str),
            (Self::Add, Str(_) | Markup(_), Str(_) | Markup(_)) => {
                joined(&escaped(left)?, &escaped(right)?).map(Markup)
            }
            (Self::Add, Bytes(a), Bytes(b)) => {
                text_size((a.len() + b.len()) as i128)?;
                Ok(Bytes([&**a, &**b].concat().into()))
            }
            (Self::Add, Object::List(a), Object::List(b)) if can_join(a.shape(), b.shape()) => {
                list_size((a.len() + b.len()) as i128)?;
                Ok(List::from_slots(a.shape().derived(), [a.slots(), b.slots()].concat()).into())
            }
            (Self::Remainder, Str(format) | Markup(format), _) => {
                percent::format(format, right).map(Object::from)
            }
            (Self::Multiply, sequence @ (Str(_) | Markup(_) | Object::List(_)), count)
            | (Self::Multiply, count, sequence @ (Str(_) | Markup(_) | Object::List(_))) => {
                repeated(sequence, count.expect_int()?)
            }
            _ => match (left.as_int().zip(right.as_int()), left.as_float().zip(right.as_float())) {
                (Some((a, b)), _) => self.on_integers(a, b),
                (_, Some((a, b))) => self.on_floats(a, b).map(Object::Float),
                _ => time::calculate(self, left, right).unwrap_or_else(|| self.refuse(left, right)),
            },
        }
    }

    fn refuse(self, left: &Object, right: &Object) -> Outcome<Object> {
        let sign = ["+", "-", "*", "/", "//", "%", "**", "~"][self as usize];
        let message =
            format!("cannot use `{sign}` on {} and {}", left.describe(), right.describe());
        let mut error = Diagnostic::invalid(message);
        if left.as_str().is_some() || right.as_str().is_some() {
            error = error.hint("`~` joins values as text, and `| int` makes a number of text");
        }
        Err(error.into())
    }

    fn on_integers(self, a: i128, b: i128) -> Outcome<Object> {
        let is_inexact = || a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
        let result = match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::FloorDivide if b != 0 => a.checked_div(b).map(|q| q - i128::from(is_inexact())),
            Self::Remainder if b != 0 => Some(a.wrapping_rem(b) + if is_inexact() { b } else { 0 }),
            Self::Power if b >= 0 => u32::try_from(b).ok().and_then(|b| a.checked_pow(b)),
            _ => return self.on_floats(a as f64, b as f64).map(Object::Float),
        };
        result.map_or_else(too_large, |number| Ok(number.into()))
    }

    fn on_floats(self, a: f64, b: f64) -> Outcome<f64> {
        let remainder = || match a % b {
            0.0 => 0.0_f64.copysign(b),
            rest if (rest < 0.0) != (b < 0.0) => rest + b,
            rest => rest,
        };
        match self {
            Self::Add | Self::Concatenate => Ok(a + b),
            Self::Subtract => Ok(a - b),
            Self::Multiply => Ok(a * b),
            Self::Power => match a.powf(b) {
                power if power.is_finite() || !(a.is_finite() && b.is_finite()) => Ok(power),
                _ => fail("the power has no value as a number"),
            },
            _ if b == 0.0 => fail("division by zero"),
            Self::Divide => Ok(a / b),
            Self::FloorDivide => Ok(((a - remainder()) / b).round()),
            Self::Remainder => Ok(remainder()),
        }
    }
}

impl Object {
    pub fn negated(&self) -> Outcome<Object> {
        match (self, self.as_int()) {
            (_, Some(number)) => number.checked_neg().map_or_else(too_large, |n| Ok(n.into())),
            (Self::Float(number), _) => Ok(Self::Float(-number)),
            (Self::Duration(duration), _) => Ok(Self::Duration(-*duration)),
            _ => self.mismatch("a number after the sign"),
        }
    }
}

fn too_large() -> Outcome<Object> {
    fail("the number is too large: whole numbers have at most 38 digits")
}

fn can_join(left: &Shape, right: &Shape) -> bool {
    left.type_name() == right.type_name() && !matches!(left, Shape::Range(_))
}

fn joined(left: &str, right: &str) -> Outcome<std::sync::Arc<str>> {
    text_size((left.len() + right.len()) as i128)?;
    Ok([left, right].concat().into())
}

fn repeated(sequence: &Object, count: i128) -> Outcome<Object> {
    let Object::List(list) = sequence else {
        let text = sequence.expect_str()?;
        let size = text_size(count.saturating_mul(text.len() as i128))?;
        return Ok(text.repeat(size / text.len().max(1)).into());
    };
    let size = list_size(count.saturating_mul(list.len() as i128))?;
    let slots = list.slots().into_iter().cycle().take(size).collect();
    Ok(List::from_slots(list.shape().derived(), slots).into())
}
