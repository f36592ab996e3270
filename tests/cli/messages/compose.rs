//! Compose's own dry run really runs a project's providers and pulls its models.

use std::os::unix::fs::PermissionsExt;

use crate::project::Project;

/// As Compose does with such a project: `up` and `down` reach the plugin, with `--dry-run` too.
const DOCKER: &str = r#"#!/bin/sh
case " $* " in
*" config "*) cat model.json ;;
*" up "* | *" down "*) echo ran >>plugin.log ;;
esac
"#;

const SITE: &str = "
- hosts: edge
  gather_facts: false
  tasks:
    - community.docker.docker_compose_v2:
        {project_src: '{{ playbook_dir }}', docker_cli: '{{ playbook_dir }}/docker', state: '{{ state }}'}
";

#[test]
fn a_project_with_plugins_is_not_rehearsed() {
    let provider = r#"{"services": {"db": {"provider": {"type": "cloud"}}}}"#;
    let models = r#"{"models": {"llm": {"model": "ai/small"}},
                     "services": {"web": {"image": "web", "models": {"llm": null}}}}"#;
    for (model, state, exit) in [
        (provider, "state=present", 7),
        (provider, "state=absent", 7),
        (models, "state=present", 6),
    ] {
        let project = Project::new(SITE)
            .with("docker", DOCKER)
            .with("compose.yaml", "")
            .with("model.json", model);
        std::fs::set_permissions(project.path("docker"), PermissionsExt::from_mode(0o755)).unwrap();
        let ran = project.run(&["verify", "-e", state]);
        assert_eq!((ran.exit, project.run(&["--check", "-e", state]).exit), (exit, 0), "{ran}");
        assert!(!project.has("plugin.log"));
        assert_eq!(project.run(&["-e", state]).exit, 0);
        assert_eq!(project.read("plugin.log"), "ran\n");
    }
}
