//! From a state's arguments to iptables' words. Any argument that Salt does not know is an option.

use converge_lang::{Diagnostic, Map, Value, shell};

use crate::data;

/// These say where the rule goes.
const PLACING: &str = "table chain family position save save_file rules";
/// Each value of these is one word, whatever is in it.
const TEXTS: &str = "comment log-prefix nflog-prefix ulog-prefix string hex-string";
/// Arguments that come in a fixed order: Salt's names, the option, and the match that has it.
const FIRST: [(&str, &str, &str); 9] = [
    ("connstate", "--state", "state"),
    ("match-set", "--match-set", "set"),
    ("dport", "--dport", ""),
    ("sport", "--sport", ""),
    ("dports", "--dports", "multiport"),
    ("sports", "--sports", "multiport"),
    ("comment", "--comment", "comment"),
    ("jump target j", "-j", ""),
    ("goto", "-g", ""),
];

pub fn words(arguments: &Map) -> Result<Vec<String>, Diagnostic> {
    let (mut rest, mut words) = (arguments.clone(), Vec::new());
    rest.retain(|name, _| !PLACING.split(' ').any(|own| name.as_str() == Some(own)));
    for (names, flag) in [("if", "-i"), ("of", "-o"), ("protocol proto p", "-p")] {
        if let Some(value) = take(&mut rest, names) {
            words.extend(option(flag, &value)?);
        }
    }
    let matches = take(&mut rest, "match").as_ref().map(data::texts).unwrap_or_default().join(",");
    let mut matches: Vec<_> =
        matches.split(',').map(str::trim).filter(|it| !it.is_empty()).collect();
    words.extend(matches.iter().flat_map(|name| ["-m", name]).map(String::from));
    for (names, flag, needed) in FIRST {
        let Some(value) = take(&mut rest, names) else { continue };
        if !needed.is_empty() && !matches.contains(&needed) {
            words.extend(["-m".into(), needed.into()]);
            matches.push(needed);
        }
        words.extend(option(flag, &value)?);
    }
    for (name, value) in &rest {
        let name = name.to_string();
        let dashes = if name.len() == 1 { "-" } else { "--" };
        words.extend(option(&format!("{dashes}{}", name.trim_end_matches('_')), value)?);
    }
    Ok(words)
}

fn take(arguments: &mut Map, names: &str) -> Option<Value> {
    let all: Vec<_> = names.split(' ').filter_map(|name| arguments.take(name)).collect();
    all.into_iter().find(|value| !value.is_null())
}

/// A value that starts with `!` or `not` negates the option.
fn option(flag: &str, value: &Value) -> Result<Vec<String>, Diagnostic> {
    let text = if value.is_null() { String::new() } else { data::texts(value).join(",") };
    if TEXTS.split(' ').any(|name| flag.strip_prefix("--") == Some(name)) {
        let unquoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        return Ok(vec![flag.into(), unquoted.unwrap_or(&text).into()]);
    }
    let negated = text.strip_prefix('!').or(text.strip_prefix("not "));
    let unreadable = |_| Diagnostic::invalid(format!("the value of `{flag}` has an open quote"));
    let values = shell::split(negated.unwrap_or(&text)).map_err(unreadable)?;
    Ok(negated.map(|_| "!".into()).into_iter().chain([flag.into()]).chain(values).collect())
}
