//! Salt's `nested` form of data.

use converge_lang::Value;

pub fn lines(value: &Value, indent: usize) -> Vec<String> {
    let mut lines = Vec::new();
    write(value, indent, "", &mut lines);
    lines
}

fn write(value: &Value, indent: usize, prefix: &str, lines: &mut Vec<String>) {
    let margin = " ".repeat(indent);
    match value {
        Value::Map(map) => {
            lines.push(format!("{margin}----------"));
            for (key, value) in map.sorted_entries().unwrap_or_else(|| map.iter().collect()) {
                lines.push(format!("{margin}{key}:"));
                write(value, indent + 4, "", lines);
            }
        }
        Value::List(items) => {
            for item in items.iter() {
                let is_collection = matches!(item, Value::Map(_) | Value::List(_));
                lines.extend(is_collection.then(|| format!("{margin}|_")));
                write(item, indent + if is_collection { 2 } else { 0 }, "- ", lines);
            }
        }
        _ => {
            let starts =
                [prefix.to_owned()].into_iter().chain(std::iter::repeat(" ".repeat(prefix.len())));
            lines.extend(
                value
                    .to_string()
                    .lines()
                    .zip(starts)
                    .map(|(line, start)| format!("{margin}{start}{line}")),
            );
        }
    }
}
