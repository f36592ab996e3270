//! The role on lab hosts, where stand-ins for k3s and MicroK8s start the real control plane.

use std::fs;
use std::path::Path;
use std::process::Command;

use converge_test_support::lab::Lab;
use converge_test_support::{Output, Result, cluster};

use crate::scene::{DRIFT, Expect, HOST_FAILED, Scene, path_of};

crate::tests![
    slow_kubernetes_k3s_joins_and_restarts_only_for_changes,
    slow_kubernetes_microk8s_gets_its_addons
];

/// Helm's archive and its checksum, laid out as its makers do.
const PUBLISH_HELM: &str = r#"cd /srv; folder=linux-$(dpkg --print-architecture); mkdir "$folder"
printf '#!/bin/sh\nexec /srv/programs/helm "$@"\n' >"$folder/helm"; chmod 755 "$folder/helm"
tar -czf helm.tar.gz "$folder"; sha256sum helm.tar.gz >helm.tar.gz.sha256sum"#;

const STAND_INS: &str = "cluster_k3s_installer=file:///srv/kubernetes/stand-ins/install-k3s.sh \
    cluster_helm_url=file:///srv/helm.tar.gz";

struct Nodes {
    scene: Scene,
    inventory: String,
}

impl Nodes {
    /// `groups` names the hosts again. `first` is its first server.
    fn new(hosts: &[&str], groups: &str) -> Result<Self> {
        let scene = Scene::around(Lab::up_sharing("/srv/shared", "plain", hosts)?)?;
        let copy = |from: &Path, host: &str, to: &str| -> Result {
            let to = format!("{}:{to}", scene.lab.container(host));
            let status = Command::new("docker").args(["cp", "-L"]).arg(from).arg(to).status()?;
            if status.success() {
                Ok(())
            } else {
                Err(format!("cannot copy {}", from.display()).into())
            }
        };
        for host in hosts {
            copy(path_of("tests/lab/kubernetes").as_ref(), host, "/srv")?;
        }
        scene
            .lab
            .sh("first", &format!("mkdir /srv/programs; : >/srv/shared/starts; {PUBLISH_HELM}"))?;
        for program in ["etcd", "helm", "kube-apiserver", "kube-controller-manager", "kubectl"] {
            copy(&cluster::programs()?.join(program), "first", "/srv/programs")?;
        }
        let inventory = format!("{}\n{groups}", fs::read_to_string(scene.lab.inventory())?);
        Ok(Self { inventory: scene.write("nodes", &inventory)?, scene })
    }

    fn converge(&self, words: &[&str], variables: &str) -> Result<Output> {
        let mut command = self.scene.sandbox.command();
        command.args(words).arg(path_of("playbooks/cluster.yaml")).args([
            "-i",
            &self.inventory,
            "--diff",
            "-vv",
        ]);
        let files = format!("files={}", path_of("tests/lab/kubernetes/files"));
        let layers = format!("@{}", path_of("tests/lab/kubernetes/layers.yaml"));
        command.args(
            [STAND_INS, &files, &layers, variables].into_iter().flat_map(|given| ["-e", given]),
        );
        let run = self.scene.sandbox.run(command.env("DATABASE_PASSWORD", "hunter2-database"))?;
        run.never_says("hunter2");
        Ok(run)
    }

    /// What the stand-ins have noted since this was last asked.
    fn starts(&self) -> Result<String> {
        Ok(self
            .scene
            .lab
            .sh("first", "cd /srv/shared; paste -sd, starts; : >starts")?
            .trim()
            .to_owned())
    }
}

fn slow_kubernetes_k3s_joins_and_restarts_only_for_changes() -> Result {
    const IN_TURN: &str =
        "first begins,first runs,second begins,second runs,agent begins,agent runs";
    let nodes = Nodes::new(
        &["agent", "second", "first"],
        "[cluster_servers]\nfirst\nsecond\n[cluster_agents]\nagent\n",
    )?;
    let lab = &nodes.scene.lab;
    let with = |version: u8, content: &str| {
        let file =
            format!("{{path: /etc/rancher/k3s/registries.yaml, content: hunter2-{content}}}");
        format!(
            "{{cluster_k3s_version: v1.33.{version}+k3s1, cluster_node_files: [{file}], cluster_layers: []}}"
        )
    };
    nodes.converge(&["verify"], "{}")?.exits(DRIFT).says("k3s would be installed");
    lab.sh("first", "test ! -e /etc/rancher; test ! -e /var/lib/cluster-bootstrap")?;
    nodes.converge(&["--twice"], "{cluster_k3s_version: v1.33.1+k3s1}")?.exits(0);
    assert_eq!(nodes.starts()?, IN_TURN);
    nodes.converge(&["verify"], "{}")?.exits(0);

    // A node that does not come back stops the run. Its file is in place, and it is still restarted later.
    lab.sh("second", "touch /etc/k3s-is-broken")?;
    nodes.converge(&[], &with(1, "a"))?.exits(HOST_FAILED);
    assert_eq!(nodes.starts()?, "first begins,first runs");
    lab.sh("second", "rm /etc/k3s-is-broken; systemctl start k3s")?;
    nodes.starts()?;
    nodes.converge(&[], &with(1, "a"))?.exits(0);
    assert_eq!(nodes.starts()?, "second begins,second runs,agent begins,agent runs");

    nodes.converge(&["verify"], &with(2, "a"))?.exits(DRIFT);
    nodes.converge(&["--twice"], &with(2, "a"))?.exits(0);
    assert_eq!(nodes.starts()?, IN_TURN);
    assert!(lab.sh("agent", "k3s --version")?.contains("v1.33.2+k3s1"));

    let swapped = "{cluster_servers: [first], cluster_agents: [second, agent]}";
    nodes.converge(&["-l", "second"], swapped)?.exits(HOST_FAILED).says("Put it back in its group");
    Ok(())
}

fn slow_kubernetes_microk8s_gets_its_addons() -> Result {
    let nodes = Nodes::new(&["first"], "[cluster_servers]\nfirst\n")?;
    nodes.scene.lab.sh("first", "ln -s /srv/kubernetes/stand-ins/snap.sh /usr/bin/snap")?;
    let with = |more: &str| {
        format!(
            "{{cluster_distribution: microk8s, cluster_microk8s_addons: [dns, 'metallb:192.0.2.8/29'], {more}}}"
        )
    };
    nodes.converge(&["verify"], &with(""))?.exits(DRIFT);
    nodes.converge(&["--twice"], &with(""))?.exits(0);
    assert_eq!(
        nodes.starts()?,
        "runs with --max-pods=110,enables dns,enables metallb:192.0.2.8/29"
    );

    let line = "{path: /var/snap/microk8s/current/args/kubelet, line: --max-pods=200, regexp: ^--max-pods=}";
    let tuned = with(&format!("cluster_layers: [], cluster_node_files: [{line}]"));
    nodes.converge(&["verify"], &tuned)?.exits(DRIFT);
    nodes.converge(&["--twice"], &tuned)?.exits(0);
    assert_eq!(nodes.starts()?, "runs with --max-pods=200");
    nodes.converge(&["verify"], &tuned)?.exits(0);

    nodes.scene.lab.sh("first", "/snap/bin/microk8s stop")?;
    nodes.converge(&["verify"], &tuned)?.exits(DRIFT);
    nodes.converge(&[], &tuned)?.exits(0);
    assert_eq!(nodes.starts()?, "runs with --max-pods=200");
    Ok(())
}
