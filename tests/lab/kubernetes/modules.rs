//! Where the modules do more than Ansible's, so that no recording can judge them.

use std::fs;
use std::net::TcpListener;

use converge_test_support::Result;

use super::Bench;
use crate::scene::{DRIFT, Expect, HOST_FAILED};

crate::tests![
    slow_kubernetes_modules_settle_and_show_drift,
    slow_kubernetes_modules_explain_failures
];

fn slow_kubernetes_modules_settle_and_show_drift() -> Result {
    let bench = Bench::new()?;
    let state = || -> Result<String> {
        Ok(bench.kubectl("get widgets,configmaps,secrets -n steady -o yaml")?.exits(0).text.clone())
    };
    bench.converge(&["verify", "steady.yaml"])?.exits(DRIFT).counts("here", "changed=7");
    bench.kubectl("get namespace steady")?.exits(1);
    bench.converge(&["steady.yaml", "--twice"])?.exits(0);
    bench.converge(&["verify", "steady.yaml"])?.exits(0);

    let before = state()?;
    let preview = bench.converge(&["verify", "steady.yaml", "-e", "release=2"])?;
    preview
        .exits(DRIFT)
        .counts("here", "changed=6")
        .says("-data.release: v1")
        .says("+data.release: v2");
    preview.says("+data.key: ******** (changed)").says(" data.same: ********\n");
    assert_eq!(state()?, before);
    bench.converge(&["steady.yaml", "--twice", "-e", "release=2"])?.exits(0);
    bench.kubectl("get configmap demo -n steady -o yaml")?.says("text: hunter2-2");

    // The chart's version stays as it is.
    let template = bench.sandbox.case().join("files/chart/templates/more.yaml");
    fs::write(template, "{apiVersion: v1, kind: ConfigMap, metadata: {name: more}}")?;
    bench.converge(&["steady.yaml", "-e", "release=2"])?.exits(0).counts("here", "changed=1");
    bench.kubectl("get configmap more -n steady")?.exits(0);

    let verify = || bench.converge(&["verify", "steady.yaml", "-e", "release=2"]);
    bench.kubectl("delete configmap more -n steady")?.exits(0);
    verify()?.exits(DRIFT).says("ConfigMap more");
    bench.converge(&["steady.yaml", "--twice", "-e", "release=2"])?.exits(0);
    bench.kubectl("label configmap more -n steady own=label")?.exits(0);
    verify()?.exits(0);
    bench.kubectl(r#"patch configmap demo -n steady -p {"data":{"text":"by-hand"}}"#)?.exits(0);
    verify()?.exits(DRIFT).says("~ object ConfigMap demo");
    Ok(())
}

fn slow_kubernetes_modules_explain_failures() -> Result {
    let bench = Bench::new()?;
    let task = |task: &str| {
        let play = format!("[{{hosts: all, gather_facts: false, tasks: [{{{task}}}]}}]");
        fs::write(bench.sandbox.case().join("task.yaml"), play)?;
        bench.converge(&["task.yaml"])
    };
    let typo =
        "definition: {kind: ConfigMap, metadata: {name: typo, namespace: default}, dta: {a: b}}";
    let briefly = "wait: true, wait_timeout: 1";
    for (written, complaint) in [
        (
            format!("k8s_info: {{kind: Pod, label_selectors: [a=b], {briefly}}}"),
            "no such object exists",
        ),
        (
            format!("k8s_info: {{kind: Gadget, api_version: a.example/v1, {briefly}}}"),
            "Failed to find exact match",
        ),
        (
            format!("k8s: {{{typo}, validate: {{fail_on_error: true}}}}"),
            "is not valid: unknown field",
        ),
        ("k8s_info: {kind: Pod, context: nobody, wait: true}".into(), "is forbidden"),
        ("k8s_info: {kind: Pod, context: none}".into(), "no cluster is configured"),
        ("k8s_info: {kind: Pod, kubeconfig: /no/file}".into(), "`/no/file` is not on the host"),
        ("k8s: {src: /no/file}".into(), "`/no/file` is not on the host"),
        (
            "k8s: {definition: [{metadata: {name: a}}]}".into(),
            "object 1 of the definition has no `kind`",
        ),
        ("k8s: {definition: {kind: Namespace, metadata: {name: 1}}}".into(), "put it in quotes"),
        ("k8s: {kind: Secret, state: absent, delete_all: true}".into(), "needs the `namespace`"),
        (
            "k8s_info: {kind: Pod}, environment: {PATH: /no/folder}".into(),
            "`kubectl` is not on the host",
        ),
        (
            "helm: {name: a, namespace: b, chart_ref: c, binary_path: /no/helm}".into(),
            "`helm` is not on the host",
        ),
        ("helm: {name: a, namespace: b, state: absent, context: nobody}".into(), "is forbidden"),
    ] {
        task(&written)?.exits(HOST_FAILED).says(complaint);
    }
    bench.kubectl("get configmap typo")?.exits(1);
    task(&format!("k8s: {{{typo}}}"))?.exits(0).says("ConfigMap default/typo: unknown field");

    // A server whose URL has a path. Without the path nothing is found, which is no empty cluster.
    let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
    let mut proxy = bench.kubectl_command(&format!("proxy --port={port} --api-prefix=/inner/"))?;
    let proxy = bench.sandbox.start(&mut proxy)?;
    proxy.await_text("Starting to serve")?;
    let through = |path: &str| {
        task(&format!("k8s: {{{typo}, state: absent, host: 'http://127.0.0.1:{port}/{path}'}}"))
    };
    let (wrong, right) = (through("other"), through("inner"));
    proxy.killer()();
    wrong?.exits(HOST_FAILED);
    right?.exits(0).counts("here", "changed=1");
    Ok(())
}
