//! The session, reads and writes on this machine, with each back end.
#![cfg(test)]

use std::os::unix::fs::{PermissionsExt, symlink};
use std::sync::Arc;
use std::{fs, path::Path};

use converge_host::read::*;
use converge_host::write::{Attributes, FileAction, FileChange, Source, Write};
use converge_host::{
    Account, BackendChoice, Command, Connection, Coordinator, Endpoint, HostError, Network,
    StartFailure, Writer,
};
use converge_lang::warnings::{LegacyForms, Warnings};
use tempfile::TempDir;

const AWKWARD_NAMES: [&str; 7] = ["plain", "a b", "-n", "it's", "$(id)", "two\nlines", "back\\é"];

macro_rules! on_both_back_ends {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[tokio::test]
            async fn native() {
                super::$test(super::BackendChoice::Native).await;
            }

            #[tokio::test]
            async fn shell() {
                super::$test(super::BackendChoice::Shell).await;
            }
        }
    )*};
}

on_both_back_ends![
    commands_are_binary_safe_and_cannot_break_the_shell,
    a_command_that_cannot_start_says_why,
    a_daemons_output_never_reaches_a_later_command,
    any_number_of_reads_is_one_round_trip,
    a_path_that_cannot_be_seen_is_not_called_missing,
    files_are_written_whole_at_any_size,
    a_replaced_file_keeps_its_mode_unless_told_otherwise,
    a_failed_write_leaves_nothing_behind,
];

fn host(choice: BackendChoice) -> (TempDir, Arc<Connection>, Writer) {
    let folder = TempDir::new().unwrap();
    let (warnings, _) = Warnings::collected(LegacyForms::Warn);
    let connection = Connection::new(
        Endpoint::Local(folder.path().into()),
        choice,
        Coordinator::new(Network::new(warnings)).into(),
    );
    let writer = connection.access(Account::Login, vec![("WORD".into(), "it's".into())]);
    (folder, connection, writer)
}

fn write(path: &str, before: Option<Stat>, write: Write) -> FileChange {
    FileChange::new(path.into(), before, FileAction::Write(Box::new(write)))
}

fn bytes(content: &[u8]) -> Write {
    Write::new(Source::Bytes(content.into()))
}

fn entry_count(folder: &Path) -> usize {
    fs::read_dir(folder).map_or(0, Iterator::count)
}

async fn commands_are_binary_safe_and_cannot_break_the_shell(choice: BackendChoice) {
    let (_folder, _, host) = host(choice);
    let every_byte: Vec<u8> = (0..=255).cycle().take(100_000).collect();
    let both = Command::new(["tee", "/dev/stderr"]).stdin(every_byte.clone());
    let output = host.run(both).await.unwrap();
    assert!(output.stdout == every_byte && output.stderr == every_byte);
    for script in ["cat", "if", "exit 3", "exec >&-; echo", "cd /"] {
        host.run(Command::new(["sh", "-c", script])).await.unwrap();
    }
    let output =
        host.run(Command::new(["sh", "-c", "printf %s \"$WORD\"; exit 127"])).await.unwrap();
    assert_eq!((output.status, &*output.stdout_text(), output.start_failure), (127, "it's", None));
}

async fn a_command_that_cannot_start_says_why(choice: BackendChoice) {
    let (_folder, _, host) = host(choice);
    for program in ["no-such-program", "cd", "/etc/passwd"] {
        let output = host.run(Command::new([program])).await.unwrap();
        assert_eq!(output.start_failure, Some(StartFailure::Program), "{program}");
    }
    let output = host.run(Command::new(["true"]).directory("absent")).await.unwrap();
    assert_eq!(output.start_failure, Some(StartFailure::Directory));
}

async fn a_daemons_output_never_reaches_a_later_command(choice: BackendChoice) {
    let (_folder, _, host) = host(choice);
    let daemon = "(while sleep 0.1; do echo late || exit; done) & echo up";
    let output = host.run(Command::new(["sh", "-c", daemon])).await.unwrap();
    assert!(output.stdout_text().contains("up\n"));
    let output = host.run(Command::new(["sh", "-c", "sleep 0.3; echo next"])).await.unwrap();
    assert_eq!(output.stdout_text(), "next\n");
}

async fn any_number_of_reads_is_one_round_trip(choice: BackendChoice) {
    let (folder, connection, host) = host(choice);
    for name in AWKWARD_NAMES {
        fs::write(folder.path().join(name), name).unwrap();
    }
    symlink("plain", folder.path().join("link")).unwrap();
    let names = || AWKWARD_NAMES.into_iter().chain(["absent", "plain/below", "no\nsuch"]);
    let (stats, digests, contents, link, entries) = (host.read((
        names().map(StatOf::path).collect::<Vec<_>>(),
        names().map(|name| Digest(name.into(), Algorithm::Sha1)).collect::<Vec<_>>(),
        names().map(|name| Content(name.into())).collect::<Vec<_>>(),
        Inspect("link".into()),
        Entries { path: ".".into(), depth: None, follow: false },
    )))
    .await
    .unwrap();
    assert_eq!(connection.round_trips(), 1);
    for (index, name) in names().enumerate() {
        let exists = AWKWARD_NAMES.contains(&name);
        let sha1 = hex::encode(<sha1::Sha1 as sha1::Digest>::digest(name));
        assert_eq!(stats[index].as_ref().map(|s| s.size), exists.then_some(name.len() as u64));
        assert_eq!(digests[index], exists.then_some(sha1), "{name}");
        assert_eq!(contents[index], exists.then(|| name.into()), "{name}");
        assert_eq!(entries.iter().any(|entry| entry.path == name), exists);
    }
    assert_eq!(link.followed().unwrap().inode, stats[0].as_ref().unwrap().inode);
    assert_eq!(link.link.unwrap().text, "plain");
}

async fn a_path_that_cannot_be_seen_is_not_called_missing(choice: BackendChoice) {
    let (folder, _, host) = host(choice);
    symlink("loop", folder.path().join("loop")).unwrap();
    let both = (Attempt(StatOf::path("loop/file")), StatOf::path("absent"));
    let (unseen, absent) = host.read(both).await.unwrap();
    assert!(unseen.is_err() && absent.is_none());
}

async fn files_are_written_whole_at_any_size(choice: BackendChoice) {
    let (folder, _, host) = host(choice);
    for (name, size) in
        AWKWARD_NAMES.into_iter().zip([0, 1, 300, 16_384, 16_385, 100_000, 3_000_000])
    {
        let content: Vec<u8> = (0..=255).cycle().skip(45).take(size).collect();
        host.change_files(&[write(name, None, bytes(&content))]).await.unwrap();
        assert!(fs::read(folder.path().join(name)).unwrap() == content, "{name}");
    }
    assert_eq!(entry_count(folder.path()), AWKWARD_NAMES.len());
}

async fn a_replaced_file_keeps_its_mode_unless_told_otherwise(choice: BackendChoice) {
    let (folder, _, host) = host(choice);
    let mode = || fs::metadata(folder.path().join("f")).unwrap().permissions().mode() & 0o7777;
    let attributes = Attributes { mode: Some(0o2750), ..Attributes::default() };
    host.change_files(&[write("f", None, Write { attributes, ..bytes(b"1") })]).await.unwrap();
    assert_eq!(mode(), 0o2750);
    let before = host.read(StatOf::path("f")).await.unwrap();
    host.change_files(&[write("f", before, bytes(b"2"))]).await.unwrap();
    assert_eq!(mode(), 0o2750);
}

async fn a_failed_write_leaves_nothing_behind(choice: BackendChoice) {
    let (folder, _, host) = host(choice);
    fs::write(folder.path().join("f"), "old").unwrap();
    let validate = Some(["grep", "-q", "good", "%s"].map(String::from).to_vec());
    let rejected =
        host.change_files(&[write("f", None, Write { validate, ..bytes(b"bad") })]).await;
    assert!(matches!(rejected, Err(HostError::Rejected(_))));
    for size in [10, 100_000] {
        let payload = b"touch ran\n".repeat(size / 10);
        let failed = host.change_files(&[write("absent/f", None, bytes(&payload))]).await;
        assert!(matches!(failed, Err(HostError::Failed(_))), "{failed:?}");
    }
    assert_eq!(fs::read_to_string(folder.path().join("f")).unwrap(), "old");
    assert_eq!(entry_count(folder.path()), 1);
}
