//! The role's layers, on a cluster that is there already.

use converge_test_support::Result;

use super::Bench;
use crate::scene::{DRIFT, Expect, HOST_FAILED, path_of};

crate::tests![slow_kubernetes_layers_wait_resume_and_settle];

const READY: &str =
    r#"{"status":{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}}"#;

fn slow_kubernetes_layers_wait_resume_and_settle() -> Result {
    let bench = Bench::new()?;
    let (files, example) = (bench.sandbox.case().join("files"), path_of("playbooks/files/cluster"));
    let (playbook, folders) =
        (path_of("playbooks/cluster.yaml"), format!("files={} example={example}", files.display()));
    let smoke = "{cluster_smoke_waits: [{kind: Deployment, namespace: web, condition: Available}]}";
    let role = [&playbook, "-e", "@layers.yaml", "-e", &folders, "-e", smoke];
    let apply = |more: &[&str]| bench.converge(&[&role, more].concat());
    let verify = || bench.converge(&[&["verify"], &role[..]].concat());

    let mut without_secret = bench.command(&role)?;
    let refused = bench.sandbox.run(without_secret.env_remove("DATABASE_PASSWORD"))?;
    refused.exits(HOST_FAILED).says("These secrets are empty: database.password");
    apply(&["-e", "{cluster_layers: [{name: a, manifest: [b]}]}"])?
        .exits(HOST_FAILED)
        .says("mean nothing: manifest");
    verify()?.exits(DRIFT).says("Widget tools/first");
    bench.kubectl("get namespace web")?.exits(1);

    // The run holds at the webhook until that is out of the way, and then fails at pods that never start.
    bench.kubectl("apply -f guard.yaml")?.exits(0);
    let first = bench.sandbox.start(bench.command(&role)?.args(["-e", "patience=20"]))?;
    first.await_text("wait for the admission webhooks (10 retries left)")?;
    bench.kubectl("get widget first -n tools")?.exits(1);
    bench.kubectl("delete -f guard.yaml")?.exits(0);
    first.finish()?.exits(HOST_FAILED).says("Deployment web/web is not ready");
    bench.kubectl("get configmap last")?.exits(1);

    // This is the kubelet's part.
    for pod in bench.kubectl("get pods -n web -o name")?.text.lines() {
        bench.kubectl(&format!("patch {pod} -n web --subresource=status -p {READY}"))?.exits(0);
    }
    apply(&[])?.exits(0).counts("here", "changed=1");
    apply(&["--twice", "-e", "size=2"])?.exits(0);
    bench.kubectl("get configmap demo -n charted -o yaml")?.says("size 2");
    bench.kubectl("get secret database -n web -o yaml")?.says("port: NTQzMg==");
    bench.kubectl("get secret overlaid-built -n tools")?.exits(0);
    bench.kubectl("get configmap probe -n tools")?.exits(1);

    apply(&[])?.exits(0).counts("here", "changed=2");
    verify()?.exits(0);
    bench
        .kubectl(r#"patch configmap overlaid-built -n tools -p {"data":{"from":"hand"}}"#)?
        .exits(0);
    verify()?.exits(DRIFT).says("-data.from: hand");
    apply(&[])?.exits(0).counts("here", "changed=1");
    Ok(())
}
