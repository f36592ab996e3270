//! `ansible_local`: the host's own `*.fact` files.

use converge_lang::json;

use crate::facts::collector::{Call, Collector, Needs, base_name};
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

/// Prints four fields for each file, each ended by NUL: path, text, complaints and status.
const READ_ALL: Call = Call::Script(
    r#"for file in "$2"/*.fact; do
    [ -f "$file" ] || [ -L "$file" ] || continue
    printf '%s\0' "$file"
    [ -e "$file" ] || { printf '\0\0dangling\0'; continue; }
    reader=cat
    [ ! -x "$file" ] || reader=
    { complaint=$($reader "$file" 2>&1 >&3 3>&-); status=$?; } 3>&1
    printf '\0%s\0%s\0' "$complaint" $status
done"#,
    Needs::FactFiles,
);

pub const LOCAL: Collector = Collector::new("local", local).commands(&[READ_ALL]);

fn local(host: &Snapshot) -> Map {
    let fields: Vec<_> = host.output(READ_ALL).split('\0').collect();
    let fact = |&[path, text, complaint, status]: &[&str; 4]| {
        let parsed = match status {
            "0" => json::parse(text).or_else(|_| {
                ini(text).map(Value::from).map_err(|formats| {
                    format!("error loading facts as {formats} - please check content: {path}")
                })
            }),
            "dangling" => Err(format!("Could not stat fact ({path}): it links to nothing")),
            _ => Err(format!(
                "Failure executing fact script ({path}), rc: {status}, err: {complaint}"
            )),
        };
        let value = parsed.inspect_err(|problem| host.warn(problem)).unwrap_or_else(Value::from);
        (base_name(path).replace(".fact", ""), value)
    };
    map! { "local" => fields.as_chunks().0.iter().map(fact).collect::<Map>() }
}

/// Sections of text values with lower-case names. Those of `[DEFAULT]` are in every section.
/// The error names the formats that it may have been meant as.
fn ini(text: &str) -> Result<Map, &'static str> {
    const EITHER: &str = "JSON or ini";
    let mut sections: Vec<(&str, Vec<(String, String)>)> = Vec::new();
    let mut option_indent = usize::MAX;
    for line in text.lines() {
        let (content, indent) = (line.trim(), line.len() - line.trim_start().len());
        if content.is_empty() || content.starts_with(['#', ';']) {
            continue;
        }
        if indent > option_indent {
            let option = sections.last_mut().and_then(|section| section.1.last_mut());
            option.ok_or(EITHER)?.1.extend(["\n", content]);
        } else if let Some((name, _)) = content.strip_prefix('[').and_then(|s| s.rsplit_once(']')) {
            sections.push((name, Vec::new()));
            option_indent = usize::MAX;
        } else {
            let (name, value) = content.split_once(['=', ':']).ok_or(EITHER)?;
            let (_, options) = sections.last_mut().ok_or(EITHER)?;
            // Python takes a lone `%` for a broken reference to another option.
            if value.replace("%%", "").replace("%(", "").contains('%') {
                return Err("ini");
            }
            options.push((name.trim().to_lowercase(), value.trim().replace("%%", "%")));
            option_indent = indent;
        }
    }
    let (defaults, named): (Vec<_>, Vec<_>) = sections.into_iter().partition(|s| s.0 == "DEFAULT");
    let defaults = defaults.into_iter().flat_map(|section| section.1);
    let filled = |(name, own)| (name, defaults.clone().chain(own).collect::<Map>());
    Ok(named.into_iter().map(filled).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn an_ini_value_comes_back(noise in "[ \\[\\]=:a\n#]{0,12}", value in "[a-z]([a-z =:#]{0,6}[a-z])?") {
            _ = super::ini(&noise);
            let parsed = super::ini(&format!("[main]\n  Key = {value}\n")).unwrap();
            prop_assert_eq!(parsed.get("main").unwrap().get("key").unwrap().as_str(), Some(&*value));
        }
    }
}
