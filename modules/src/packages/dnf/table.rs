//! The table in which dnf 4 and 5 say what they are about to do.

#[derive(Debug, PartialEq)]
pub struct Row {
    pub verb: Verb,
    pub name: String,
    pub architecture: String,
    pub version: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Install,
    Upgrade,
    Downgrade,
    Remove,
}

pub fn rows(printed: &str) -> Vec<Row> {
    let (mut rows, mut verb, mut words) = (Vec::new(), None, Vec::new());
    for line in printed.lines().take_while(|line| !line.starts_with("Transaction Summary")) {
        if !line.starts_with(' ') {
            (verb, words) = (heading(line), Vec::new());
            continue;
        }
        // A long name gets a line of its own.
        words.extend(line.split_whitespace());
        match (verb, &words[..]) {
            (_, [name]) if *name != "replacing" => continue,
            (Some(verb), [name, architecture, version, _, _, ..]) if *name != "replacing" => rows
                .push(Row {
                    verb,
                    name: (*name).into(),
                    architecture: (*architecture).into(),
                    version: version.trim_start_matches("0:").into(),
                }),
            _ => {}
        }
        words.clear();
    }
    rows
}

fn heading(line: &str) -> Option<Verb> {
    let title = line.strip_suffix(':')?.to_lowercase();
    let is_about_packages = !["groups", "profiles"].iter().any(|word| title.ends_with(word));
    match title.split(' ').next().filter(|_| is_about_packages)? {
        "installing" => Some(Verb::Install),
        "upgrading" => Some(Verb::Upgrade),
        "downgrading" => Some(Verb::Downgrade),
        "removing" => Some(Verb::Remove),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_wrapped_rows_and_skips_what_is_replaced() {
        let printed = " Package Arch Version Repository Size\nUpgrading:\n a noarch 0:2-1 local 5 k\n   \
                       replacing a noarch 0:1-1 local 5 k\nInstalling dependencies:\n long\n   \
                       x86_64 1:3-1 local 5 k\n\nTransaction Summary:\n Installing: 1 package a b\n";
        let seen: Vec<_> =
            rows(printed).into_iter().map(|row| (row.verb, row.name, row.version)).collect();
        assert_eq!(
            seen,
            [
                (Verb::Upgrade, "a".into(), "2-1".into()),
                (Verb::Install, "long".into(), "1:3-1".into())
            ]
        );
    }
}
