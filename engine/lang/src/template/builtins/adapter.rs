//! Calls the library's functions of plain values, which know no `omit`, holes or tuples.

use crate::template::object::{Args, Flattening, Object, Outcome, fail};
use crate::{Value, library};

/// These give lists of tuples, which differ from lists in `%`, in `==` and as keys.
const PAIRING: &[&str] = &["zip", "zip_longest", "product", "permutations", "combinations"];

/// These, like those that pair, move items about and leave what is undefined within them unread.
const MOVING: &[&str] =
    &["union", "intersect", "difference", "symmetric_difference", "random", "shuffle"];

pub fn filter(filter: library::Filter, name: &str, input: &Object, args: Args) -> Outcome<Object> {
    let stand_ins = (PAIRING.contains(&name) || MOVING.contains(&name)).then(Vec::new);
    let mut flattening = Flattening { keeps_omit: true, stand_ins, ..Flattening::default() };
    let value = flattening.value(input)?;
    // Anything else would turn `omit` into ordinary text.
    let takes_omit = if let Object::Omit = input {
        ["bool", "quote"].contains(&name)
    } else {
        !name.starts_with("to_")
    };
    if flattening.met_omit && !takes_omit {
        return fail("its input holds `omit`");
    }
    let result = filter(value, args.converted(|argument| flattening.value(argument))?)?;
    let tuple =
        |items: &[Value]| Object::tuple(items.iter().map(|item| flattening.restore(item.clone())));
    Ok(match result.as_list() {
        Some(rows) if PAIRING.contains(&name) => {
            rows.iter().filter_map(Value::as_list).map(tuple).collect()
        }
        Some(items) if ["splitext", "win_splitdrive"].contains(&name) => tuple(items),
        _ => flattening.restore(result),
    })
}

pub fn test(test: library::Test, name: &str, input: &Object, args: Args) -> Outcome<bool> {
    let value = match (name, input) {
        ("truthy" | "falsy", Object::List(_) | Object::Dict(_)) => input.is_truthy()?.into(),
        _ => input.plain()?,
    };
    Ok(test(value, args.plain()?)?)
}
