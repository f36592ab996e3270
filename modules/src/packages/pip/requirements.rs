//! The texts that name a Python package, such as `flask[async]>=3,<4`.

/// Mends requirements that were split at their commas, as any text given for a list is.
pub fn rejoin(items: &[String]) -> Vec<String> {
    let mut whole: Vec<String> = Vec::new();
    for part in
        items.iter().flat_map(|item| item.split(',')).map(str::trim).filter(|p| !p.is_empty())
    {
        let is_open = |last: &str| last.matches('[').count() > last.matches(']').count();
        let is_bound = ["<", ">", "==", "!=", "~="].iter().any(|sign| part.starts_with(sign));
        match whole.last_mut() {
            Some(last) if is_bound || is_open(last) => last.extend([",", part]),
            _ => whole.push(part.into()),
        }
    }
    whole
}

/// Whether it comes from an index. pip would write into a folder or a clone even in a dry run.
pub fn is_plain(requirement: &str) -> bool {
    requirement.starts_with(|c: char| c.is_ascii_alphanumeric())
        && !requirement.contains(['/', '@'])
}

pub fn is_repository(requirement: &str) -> bool {
    ["git+", "hg+", "svn+", "bzr+"].iter().any(|scheme| requirement.contains(scheme))
}

/// The project's name, in the one spelling that all of its spellings share.
pub fn project(requirement: &str) -> String {
    let is_part = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let name = requirement.split(|c| !is_part(c)).next().unwrap_or_default().to_lowercase();
    name.split(['-', '_', '.']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mends_what_commas_split() {
        let items = ["a[x", " y]>=1", "<2", "b,c!=3"].map(String::from);
        assert_eq!(rejoin(&items), ["a[x,y]>=1,<2", "b", "c!=3"]);
    }

    #[test]
    fn names_the_project() {
        assert_eq!(project("Zope_.Interface[x]>=1"), "zope-interface");
    }
}
