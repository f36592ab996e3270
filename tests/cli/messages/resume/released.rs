//! State that a released converge has stored.

use std::fs;
use std::path::Path;

use converge_test_support::repository_path;

use super::{assert_refused, assert_succeeded};
use crate::project::{CONVERGE, Project};

/// The state holds this path, and is filed under its checksum.
const FOLDER: &str = "/tmp/converge-released";
const STATE: &str = ".local/state/converge/projects/cbda2b5f2fa84272";

#[test]
fn version_1_is_resumed() {
    // Another test run on this machine would use the same folder.
    let turn = fs::File::open("/tmp").unwrap();
    turn.lock().unwrap();
    let (project, folder) = (Project::new(""), Path::new(FOLDER));
    _ = fs::remove_dir_all(folder);
    let files = [
        ("site.yaml", ""),
        ("log", ""),
        ("state.key", ".config/converge"),
        ("run", STATE),
        ("handlers.json", STATE),
    ];
    for (name, place) in files {
        fs::create_dir_all(folder.join(place)).unwrap();
        let fixture = repository_path("tests/cli/released").join(name);
        fs::copy(fixture, folder.join(place).join(name)).unwrap();
    }
    let resume = |flags: &[&str]| {
        let mut command = project.command(CONVERGE);
        command.current_dir(folder).env("HOME", folder).arg("resume").args(flags);
        project.ran(command.output().unwrap())
    };

    fs::write(folder.join("broken-2"), "").unwrap();
    // Nor does it know more of those steps once it has been converted.
    for _ in 0..2 {
        assert_refused(&resume(&[]), "did not note what its tasks used");
        assert_eq!(resume(&["--force"]).exit, 2);
    }
    fs::remove_file(folder.join("broken-2")).unwrap();
    let resumed = resume(&["--force"]);
    assert_succeeded(&resumed);
    assert!(!resumed.stderr.contains("never ran"), "{resumed}");
    let log = fs::read_to_string(folder.join("log")).unwrap();
    assert_eq!(log, "first\nitem 1\nitem 3\nitem 2\nlast kept green\nhandler\n");
    assert_refused(&resume(&[]), "there is no run to resume");
    fs::remove_dir_all(folder).unwrap();
}
