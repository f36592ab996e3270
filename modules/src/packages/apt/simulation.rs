//! What `apt-get --simulate` says that it would do, as effects.

use crate::packages::version_change;
use crate::prelude::*;

pub fn effects(printed: &str) -> Vec<Effect> {
    let steps: Vec<_> = printed.lines().filter_map(Step::parse).collect();
    let is_unpacked =
        |name: &str| steps.iter().any(|step| step.verb == "Inst" && step.name == name);
    let effect = |step: &Step| match step.verb {
        "Inst" => Some(version_change(step.name, step.old, step.new)),
        "Conf" if is_unpacked(step.name) => None,
        "Conf" => Some(version_change(step.name, Some("not configured"), step.new)),
        _ => Some(version_change(step.name, step.old.or(Some("configuration files only")), None)),
    };
    steps.iter().filter_map(effect).collect()
}

/// A line such as `Inst curl [7.1] (7.2 Debian:12/stable [amd64])`.
struct Step<'a> {
    verb: &'a str,
    name: &'a str,
    old: Option<&'a str>,
    new: Option<&'a str>,
}

impl<'a> Step<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let mut words = line.split(' ').peekable();
        let verb = words.next().filter(|verb| ["Inst", "Conf", "Remv", "Purg"].contains(verb))?;
        let name = words.next()?;
        let old = words.next_if(|word| word.starts_with('[')).map(|w| w.trim_matches(['[', ']']));
        let new = words.next().and_then(|word| word.strip_prefix('('));
        Some(Self { verb, name, old: old.filter(|version| !version.is_empty()), new })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_package_once() {
        let printed = "Reading package lists...\nRemv old [1]\nInst up [1] (2 Debian:12 [all]) []\n\
                       Inst new (3 Debian:12 [all])\nConf up (2 Debian:12 [all])\n";
        let expected = [
            version_change("old", Some("1"), None),
            version_change("up", Some("1"), Some("2")),
            version_change("new", None, Some("3")),
        ];
        let diffs = |effects: &[Effect]| effects.iter().flat_map(Effect::diffs).collect::<Vec<_>>();
        assert_eq!(diffs(&effects(printed)), diffs(&expected));
    }
}
