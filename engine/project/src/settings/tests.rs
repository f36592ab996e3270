//! Loading settings from a scratch folder.

use super::*;

fn load(files: &[(&str, &str)], env: &[(&str, &str)]) -> (Result<Settings>, Vec<String>, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let env = env.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    let (warnings, list) = Warnings::collected(LegacyForms::Warn);
    let settings = Settings::load(folder.path(), &env, &warnings);
    let said = |w: &Diagnostic| [vec![w.message.clone()], w.hints.clone()].concat().join("; ");
    (settings, list.lock().iter().map(said).collect(), folder.path().to_owned())
}

#[test]
fn every_default_parses() {
    let settings = Settings::default();
    assert_eq!((settings.timeout, settings.galaxy_servers.len()), (10, 1));
}

#[test]
fn paths_start_from_where_they_were_written() {
    let config = "[defaults]\nroles_path = a:~/b\nforks = 3 ; few\ninventory = x, y\ntimeout = 4\n";
    let env = [
        ("ANSIBLE_CONFIG", "etc"),
        ("HOME", "/home/me"),
        ("ANSIBLE_LIBRARY", "lib"),
        ("ANSIBLE_TIMEOUT", "7"),
    ];
    let (settings, warnings, root) = load(&[("etc/ansible.cfg", config)], &env);
    let settings = settings.unwrap();
    assert_eq!(settings.roles_path, [root.join("etc/a"), "/home/me/b".into()]);
    assert_eq!(settings.library, [root.join("lib")]);
    assert_eq!(Path::new(&settings.inventory[1]), root.join("etc/y"));
    assert_eq!((settings.forks, settings.timeout, warnings.len()), (Some(3), 7, 0));
}

#[test]
fn nothing_is_silently_ignored() {
    let config = "[defaults]\nnocows=1\nforsk=2\nbecome=yes\n[ssh_connection]\npipelining=yes\n";
    let (settings, warnings, _) = load(&[("ansible.cfg", config)], &[("ANSIBLE_COLOR_OK", "red")]);
    assert_eq!(settings.unwrap().without_effect, ["nocows", "pipelining", "ANSIBLE_COLOR_OK"]);
    let expected = [
        "`forsk` is not a setting of `[defaults]`; did you mean `forks`?",
        "`become` is not a setting of `[defaults]`; \
         it is ignored here, and belongs in `[privilege_escalation]`",
    ];
    assert_eq!(warnings, expected);
}

#[test]
fn bad_values_are_refused_with_their_line() {
    for line in ["precedence = all_inventory", "forks = many", "gathering = x", "no value"] {
        let (settings, ..) = load(&[("ansible.cfg", &format!("[defaults]\n{line}\n"))], &[]);
        assert_eq!(settings.err().unwrap().span.line_and_column(), Some((2, 1)), "{line}");
    }
}

#[test]
fn the_own_file_overrides_and_is_strict() {
    let files = [("converge.yaml", "playbook: p.yml\ninventory: [a]\n")];
    let (settings, _, root) = load(&files, &[("ANSIBLE_INVENTORY", "b")]);
    let settings = settings.unwrap();
    assert_eq!(settings.playbook, Some(root.join("p.yml")));
    assert_eq!(settings.inventory, [root.join("a").to_str().unwrap()]);
    let error = load(&[("converge.yaml", "playbook: p\nforks: 2\n")], &[]).0.err().unwrap();
    assert_eq!(error.span.line_and_column(), Some((2, 1)));
    assert!(load(&[("converge.yml", "- hosts: all\n")], &[]).0.is_ok());
}
