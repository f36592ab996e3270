//! A host's paths as text. Nothing here looks at a file.

/// The folder that holds the path: `.` for a bare name, and `/` for the root itself.
pub fn parent(path: &str) -> &str {
    let path = without_final_slash(path);
    path.rfind('/').map_or(".", |slash| without_final_slash(&path[..=slash]))
}

/// What follows the last slash.
pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// `name` as seen from `folder`. An absolute name stands for itself.
pub fn join(folder: &str, name: &str) -> String {
    if name.starts_with('/') || folder.is_empty() {
        return name.to_owned();
    }
    format!("{folder}{}{name}", if folder.ends_with('/') { "" } else { "/" })
}

/// The root keeps its slash.
pub fn without_final_slash(path: &str) -> &str {
    match path.trim_end_matches('/') {
        "" if path.starts_with('/') => "/",
        trimmed => trimmed,
    }
}

/// Every folder on the way to the path, outermost first, and then the path.
pub fn lineage(path: &str) -> Vec<&str> {
    let path = without_final_slash(path);
    let folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
    folders.filter(|folder| !folder.is_empty() && !folder.ends_with('/')).chain([path]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_taken_apart() {
        let parents = ["a", "/a", "/", "a//b/", "/a/b/c"].map(parent);
        assert_eq!(parents, [".", "/", "/", "a", "/a/b"]);
        assert_eq!(lineage("/a//b/c/"), ["/a", "/a//b", "/a//b/c"]);
        assert_eq!([join("a/", "b"), join("a", "b"), join("a", "/b")], ["a/b", "a/b", "/b"]);
    }
}
