//! The `sequence` lookup: numbers in a row, as text.

use converge_lang::{Result, Value, map};

use super::Call;
use super::lists::MAX_ITEMS;

pub fn sequence(call: &Call) -> Result<Vec<Value>> {
    let terms = if call.terms.is_empty() { vec![""] } else { call.texts()? };
    let mut items = Vec::new();
    for term in terms {
        let mut call = call.clone();
        if term.split(':').next().is_some_and(|start| start.contains('=')) {
            let rest = call.absorb(term)?;
            if !rest.is_empty() {
                return Err(call.error(format!("cannot read `{rest}`")));
            }
        } else if !term.is_empty() {
            read_short_form(&mut call, term);
        }
        items.extend(formatted(&call, numbers(&call)?)?);
    }
    Ok(items)
}

/// `[start-]end[/stride][:format]`.
fn read_short_form(call: &mut Call, mut term: &str) {
    for (mark, option) in [(':', "format"), ('/', "stride")] {
        if let Some((before, value)) = term.split_once(mark) {
            call.options.set(option, value);
            term = before;
        }
    }
    if let Some((start, end)) = term.split_once('-') {
        call.options.set("start", start);
        term = end;
    }
    call.options.set("end", term);
}

fn numbers(call: &Call) -> Result<Vec<i128>> {
    let option = |name| call.number::<i64>(name).map(|number| number.map(i128::from));
    let (start, stride) = (option("start")?.unwrap_or(1), option("stride")?.unwrap_or(1));
    let end = match (option("count")?, option("end")?) {
        (Some(0), None) => return Ok(Vec::new()),
        (Some(count), None) => start + count * stride - 1,
        (None, Some(end)) => end,
        _ => return Err(call.error("needs either `count` or `end`")),
    };
    if stride == 0 {
        return Ok(Vec::new());
    }
    if (end - start).signum() == -stride.signum() {
        let wanted = if stride > 0 { "a negative" } else { "a positive" };
        return Err(call.error(format!("needs {wanted} `stride` to get from {start} to {end}")));
    }
    let steps = (end - start) / stride;
    if steps >= MAX_ITEMS as i128 {
        return Err(call.error(format!("would give more than {MAX_ITEMS} items")));
    }
    Ok((0..=steps).map(|step| start + step * stride).collect())
}

fn formatted(call: &Call, numbers: Vec<i128>) -> Result<Vec<Value>> {
    let Some(format) = call.text("format") else {
        return Ok(numbers.iter().map(|number| number.to_string().into()).collect());
    };
    if format.matches('%').count() != 1 {
        return Err(call.error(format!("needs one `%` in the format `{format}`")));
    }
    let one = |n| call.evaluate("pattern % number", &map! { "pattern" => &format, "number" => n });
    numbers.into_iter().map(one).collect()
}
