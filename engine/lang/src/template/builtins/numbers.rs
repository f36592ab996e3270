//! Filters that make or change numbers and dates.

use super::Filter::{self, Strict};
use crate::template::object::{Args, Object, Operator, Outcome, fail};
use crate::template::python::number::{parse_float, parse_int, truncated};
use crate::template::python::strptime;

pub const FILTERS: &[(&str, Filter)] = &[
    ("int", Strict(int)),
    (
        "float",
        Strict(|input, args| {
            Ok(float_of(&input)
                .map(Object::Float)
                .or(args.bind(["default"])?[0].clone())
                .unwrap_or(0.0.into()))
        }),
    ),
    ("abs", Strict(abs)),
    ("round", Strict(round)),
    ("filesizeformat", Strict(file_size)),
    (
        "to_datetime",
        Strict(|input, args| {
            strptime(
                input.expect_str()?,
                &args.plain()?.bind(["format"])?[0].text_or("%Y-%m-%d %H:%M:%S")?,
            )
        }),
    ),
];

fn float_of(value: &Object) -> Option<f64> {
    value.as_str().map_or(value.as_float(), parse_float)
}

fn int(input: Object, args: Args) -> Outcome<Object> {
    let [default, base] = args.bind(["default", "base"])?;
    let base = base.map_or(Some(10), |base| base.as_int());
    let exact = input.as_str().map_or(input.as_int(), |text| parse_int(text, base?));
    match (exact, float_of(&input).filter(|number| number.is_finite())) {
        (Some(number), _) => Ok(number.into()),
        (None, Some(number)) => truncated(number).map(Object::Int),
        (None, None) => Ok(default.unwrap_or(Object::Int(0))),
    }
}

fn abs(input: Object, args: Args) -> Outcome<Object> {
    args.none()?;
    match (&input, input.as_int()) {
        (Object::Float(number), _) => Ok(number.abs().into()),
        (Object::Duration(duration), _) => Ok(Object::Duration(duration.abs())),
        (_, Some(number @ 0..)) => Ok(number.into()),
        (_, Some(_)) => input.negated(),
        _ => input.mismatch("a number"),
    }
}

fn round(input: Object, args: Args) -> Outcome<Object> {
    let [precision, method] = args.bind(["precision", "method"])?;
    let Some(number) = input.as_float() else { return input.mismatch("a number") };
    let precision = precision.unwrap_or(Object::Int(0));
    let direction = match method.as_ref().map_or(Some("common"), Object::as_str) {
        Some("common") => return round_to_nearest(&input, number, &precision),
        Some("ceil") => f64::ceil,
        Some("floor") => f64::floor,
        _ => return fail("`method` must be `common`, `ceil` or `floor`"),
    };
    let scale = Operator::Power.apply(&10.into(), &precision)?;
    let whole = truncated(direction(number * scale.as_float().unwrap_or(1.0)))?;
    Operator::Divide.apply(&whole.into(), &scale)
}

/// Ties go to the even neighbour.
fn round_to_nearest(input: &Object, number: f64, precision: &Object) -> Outcome<Object> {
    if precision.is_null() {
        return input
            .as_int()
            .map_or_else(|| truncated(number.round_ties_even()), Ok)
            .map(Object::Int);
    }
    let precision = precision.expect_int()?.clamp(-308, 400) as i32;
    Ok(match (input.as_int(), usize::try_from(precision)) {
        (Some(whole), Ok(_)) => whole.into(),
        (Some(whole), Err(_)) => {
            let Some(unit) = 10_i128.checked_pow(precision.unsigned_abs()) else {
                return Ok(0.into());
            };
            let (units, rest) = (whole.div_euclid(unit), whole.rem_euclid(unit));
            let goes_up = rest > unit / 2 || (rest == unit / 2 && units % 2 != 0);
            Operator::Multiply.apply(&(units + i128::from(goes_up)).into(), &unit.into())?
        }
        // Through decimal digits, since scaling by a power of ten is not exact.
        (None, Ok(digits)) => format!("{number:.digits$}").parse().unwrap_or(number).into(),
        (None, Err(_)) => {
            ((number / 10_f64.powi(-precision)).round_ties_even() * 10_f64.powi(-precision)).into()
        }
    })
}

fn file_size(input: Object, args: Args) -> Outcome<Object> {
    let [is_binary] = args.bind(["binary"])?;
    let Some(bytes) = float_of(&input) else { return input.mismatch("a number") };
    let (base, units) = match Args::flag(is_binary, false)? {
        true => (1024_f64, ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB", "ZiB", "YiB"]),
        false => (1000_f64, ["kB", "MB", "GB", "TB", "PB", "EB", "ZB", "YB"]),
    };
    if bytes < base {
        return Ok(
            format!("{} Byte{}", truncated(bytes)?, if bytes == 1.0 { "" } else { "s" }).into()
        );
    }
    let power = (1..8).find(|power| bytes < base.powi(power + 1)).unwrap_or(8);
    Ok(format!("{:.1} {}", bytes / base.powi(power), units[power as usize - 1]).into())
}
