//! What the state holds.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, Nonce, UnboundKey};
use ring::pbkdf2::{PBKDF2_HMAC_SHA256, derive};

use super::{GATE, assert_refused, assert_succeeded, failed, play};
use crate::project::Project;

const TASKS: &str = "    - {shell: 'echo {{ vaulted }} {{ db_password }}', register: echoed}
    - {copy: {dest: './named-{{ vaulted }}', content: x}}
    - {set_fact: {joined: 'user:{{ vaulted }}'}}
    - {slurp: {src: ./key}, register: key, no_log: true}
    - {shell: 'od -An -N8 -tx8 /dev/urandom | tee token', register: token, no_log: true}
";
const LAST: &str = "    - copy:
        dest: ./last
        content: '{{ echoed.stdout }} {{ joined }} {{ key.content | b64decode }}{{ token.stdout }}'
    - debug: {var: token.stdout}
";

fn run_folder(project: &Project) -> PathBuf {
    let only = |folder: PathBuf| folder.read_dir().unwrap().next().unwrap().unwrap().path();
    only(only(project.path(".local/state/converge/projects")).join("runs"))
}

/// As someone would who has both the state and its keys.
fn opened(project: &Project, file: &str, password: &str, rounds: u32) -> String {
    let (state_key, mut key) = (project.read(".config/converge/state.key"), [0; 32]);
    let rounds = rounds.try_into().unwrap();
    derive(PBKDF2_HMAC_SHA256, rounds, state_key.as_bytes(), password.as_bytes(), &mut key);
    let key = LessSafeKey::new(UnboundKey::new(&CHACHA20_POLY1305, &key).unwrap());
    let open = |mut bytes: Vec<u8>| {
        let (sealed, nonce) = bytes.split_last_chunk_mut().unwrap();
        let text = key.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), sealed);
        String::from_utf8(text.unwrap().to_vec()).unwrap()
    };
    let text = std::fs::read_to_string(run_folder(project).join(file)).unwrap();
    text.lines().filter_map(|line| BASE64_STANDARD.decode(line).ok()).map(open).collect()
}

#[test]
fn it_has_no_secret_that_can_be_had_again() {
    let project = Project::new(&play(&format!("{TASKS}{GATE}{LAST}")))
        .with("password", "vault-SECRET")
        .with("group_vars/all.yaml", "vaulted: vaulted-SECRET")
        .with("key", "slurped-SECRET");
    let vault = ["--vault-password-file", "password"];
    assert_succeeded(
        &project.run(&[&["vault", "encrypt", "group_vars/all.yaml"][..], &vault].concat()),
    );
    let given = ["-e", "db_password=given-SECRET plain=kept", "-eansible_become_pass=sudo-SECRET"];
    let project = failed(project, &[&vault[..], &given].concat());

    let state = opened(&project, "run", "", 1) + &opened(&project, "steps", "vault-SECRET", 10_000);
    assert!(state.contains("kept") && state.contains("echoed"), "{state}");
    assert!(
        !state.contains("SECRET") && !state.contains(&BASE64_STANDARD.encode("slurped-SECRET")),
        "{state}"
    );
    let folder = run_folder(&project);
    let key = project.path(".config/converge/state.key");
    for path in [folder.join("run"), folder.join("steps"), folder, key] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0);
    }

    assert_refused(&project.run(&["resume"]), "without `ansible_become_pass`");
    let resumed = project.run(&[&["resume", "--"][..], &given].concat());
    assert_succeeded(&resumed);
    let token = project.read("token");
    let expected = "vaulted-SECRET given-SECRET user:vaulted-SECRET slurped-SECRET";
    assert_eq!(project.read("last"), format!("{expected}{}", token.trim_end()));
    assert!(!resumed.stdout.contains(token.trim()), "{resumed}");
}
