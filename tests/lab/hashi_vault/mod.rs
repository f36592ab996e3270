//! The lookups, the modules and the example playbook, against a real Vault server.

mod server;

use std::{env, fs};

use converge_test_support::{Engine, Result, repository_path};
use serde_json::{Value, json};
use server::{ROOT_TOKEN, Server};

use crate::scene::{DRIFT, Expect, HOST_FAILED, path_of};

crate::tests![
    slow_hashi_vault_gives_the_results_of_the_collection,
    slow_hashi_vault_example_converges_and_lets_a_job_log_in,
    slow_hashi_vault_secret_is_written_once_read_once_and_masked,
    slow_hashi_vault_takes_a_certificate_for_a_login,
];

const CONVERGE: &str = env!("CARGO_BIN_EXE_converge");

/// `RECORD_WITH` and `COMPARE_WITH` run it with Ansible.
fn slow_hashi_vault_gives_the_results_of_the_collection() -> Result {
    let engine = Engine::chosen(CONVERGE)?;
    let server = Server::start(&engine)?;
    let out = server.sandbox.out();
    let python = format!(
        "ansible_python_interpreter={}",
        engine.program().with_file_name("python3").display()
    );
    let run = server.run(&[
        "results.yaml",
        "-i",
        "localhost,",
        "-c",
        "local",
        "-e",
        &python,
        "-e",
        &format!("out={}", out.display()),
    ])?;
    run.exits(0);
    let results: Value = serde_json::from_str(&fs::read_to_string(out.join("results.json"))?)?;
    let actual = json!({"tasks": run.tasks(), "recap": run.recap(), "results": results});
    let recording = repository_path("tests/lab/hashi_vault/expected.json");
    if env::var_os("RECORD_WITH").is_some() {
        return Ok(fs::write(recording, format!("{actual:#}\n"))?);
    }
    let lines = |text: &str| text.lines().map(str::to_owned).collect::<Vec<_>>();
    let (expected, actual) =
        (lines(&fs::read_to_string(recording)?), lines(&format!("{actual:#}")));
    converge_test_support::lab::expect_same("the results differ", &expected, &actual)
}

fn slow_hashi_vault_example_converges_and_lets_a_job_log_in() -> Result {
    let server = Server::start(&Engine::converge(CONVERGE))?;
    let key = server.sh("openssl genrsa -out signer.key 2048 2>/dev/null; openssl rsa -in signer.key -pubout 2>/dev/null")?;
    // A key stands in for the example's GitLab, which must not be asked.
    let settings = json!({"vault_jwt_config": {"jwt_validation_pubkeys": [key], "bound_issuer": "https://gitlab.example"}}).to_string();
    let playbook = path_of("playbooks/hashicorp-vault.yaml");
    let example = |words: &[&str]| server.run(&[words, &[&playbook, "-e", &settings]].concat());

    example(&["verify"])?.exits(DRIFT);
    assert!(!server.sh("vault policy list; vault auth list")?.contains("deploy"));
    example(&["--twice"])?.exits(0);
    example(&["verify"])?.exits(0).says("No drift.");

    let edits = [
        (
            "echo 'path \"*\" { capabilities = [\"sudo\"] }' | vault policy write deploy -",
            "sys/policies/acl/deploy",
            "sudo",
        ),
        (
            "vault write auth/jwt/role/deploy role_type=jwt token_policies=deploy,admin",
            "auth/jwt/role/deploy",
            "admin",
        ),
        (
            "vault write auth/jwt/role/deploy role_type=jwt token_period=60",
            "auth/jwt/role/deploy",
            "-token_period: 60",
        ),
        ("vault auth disable jwt", "auth/jwt/config", "> task hashicorp-vault : Mount"),
    ];
    for (edit, path, shown) in edits {
        server.sh(edit)?;
        example(&["verify"])?
            .exits(DRIFT)
            .says(&format!("> task hashicorp-vault : Write {path}"))
            .says(shown);
        example(&[])?.exits(0);
        example(&["verify"])?.exits(0);
    }

    // What the role does not name outlasts its write, or prevents it.
    let edit = "openssl rsa -in signer.key -pubout -out signer.pem
        vault write auth/jwt/config jwt_validation_pubkeys=@signer.pem jwt_supported_algs=RS256";
    server.sh(edit)?;
    example(&[])?.exits(0);
    assert_eq!(server.sh("vault read -field=jwt_supported_algs auth/jwt/config")?, "[RS256]");
    server.sh(r#"vault read -format=json -field=data auth/jwt/config >kept.json
        sed 's/"provider_config": {}/"provider_config": {"provider": "azure"}/; s/gitlab/other/' kept.json |
            vault write auth/jwt/config -"#)?;
    example(&[])?.exits(HOST_FAILED).says("would erase the secrets in provider_config");
    server.sh("vault write auth/jwt/config @kept.json")?;

    server.sh("vault kv put secret/app/db password=from-the-vault")?;
    let job = |project: &str| {
        let claims = json!({
            "iss": "https://gitlab.example", "aud": "https://vault.example", "iat": 1, "exp": 4_000_000_000_u64,
            "project_path": project, "ref_protected": "true",
        });
        let jwt = server.sh(&format!("./sign.sh '{claims}'"))?;
        let mut command = deploy(&server);
        command.env_remove("VAULT_TOKEN").env("ANSIBLE_HASHI_VAULT_JWT", &jwt);
        let settings = "[hashi_vault_collection]\nauth_method = jwt\nrole_id = deploy\n";
        fs::write(server.sandbox.home().join(".ansible.cfg"), settings)?;
        let run = server.sandbox.run(&mut command)?;
        run.never_says(&jwt).never_says("from-the-vault").never_says("hvs.");
        Result::Ok(run)
    };
    job("team/other")?
        .exits(HOST_FAILED)
        .says("cannot log in to Vault at `auth/jwt/login`")
        .says("project_path");
    job("team/app")?.exits(0);
    assert_eq!(fs::read_to_string(server.sandbox.out().join("c"))?, "password=from-the-vault\n");

    let in_minutes = r#"{"vault_jwt_roles": {"a": {"user_claim": "sub", "bound_subject": "b", "token_ttl": "5m"}}}"#;
    example(&["-e", in_minutes])?.exits(HOST_FAILED).says("gives back token_ttl in another form");
    Ok(())
}

fn deploy(server: &Server) -> std::process::Command {
    let out = format!("out={}", server.sandbox.out().display());
    server.command(&["deploy.yaml", "-i", "a,b,c", "-vvv", "--diff", "-e", &out])
}

fn slow_hashi_vault_secret_is_written_once_read_once_and_masked() -> Result {
    let server = Server::start(&Engine::converge(CONVERGE))?;
    let store = |words: &[&str], password: &str| {
        let mut command = server.command(&[words, &["store.yaml", "-vv", "--diff"]].concat());
        let run = server.sandbox.run(command.env("PASSWORD", password))?;
        run.never_says("-password-").never_says(ROOT_TOKEN);
        Result::Ok(run)
    };
    store(&["--twice"], "first-password-1")?.exits(0);
    assert_eq!(server.sh("vault read -field=current_version secret/metadata/app/db")?, "1");
    server.sh("vault kv patch secret/app/db password=edited-password-2")?;
    store(&["verify"], "first-password-1")?.exits(DRIFT).says("+password: (hidden, new)");

    // The secret id is good for one login, and the token for one request.
    let ids = server.sh(
        r#"{ echo 'path "secret/data/app/*" { capabilities = ["read"] }' | vault policy write app -
        vault kv put secret/app/other password=other-password-3
        vault auth enable approle
        vault write auth/approle/role/app token_policies=app token_num_uses=1 secret_id_num_uses=1
        vault audit enable file "file_path=$PWD/audit.log"; } >/dev/null
        vault read -field=role_id auth/approle/role/app/role-id; echo
        vault write -f -field=secret_id auth/approle/role/app/secret-id"#,
    )?;
    let (role, secret) = ids.split_once('\n').ok_or("no ids")?;
    let mut command = deploy(&server);
    command.env_remove("VAULT_TOKEN").env("ANSIBLE_HASHI_VAULT_SECRET_ID", secret);
    command.args([
        "-e",
        &format!("ansible_hashi_vault_auth_method=approle ansible_hashi_vault_role_id={role}"),
    ]);
    server
        .sandbox
        .run(&mut command)?
        .exits(0)
        .never_says("-password-")
        .says("******** and ********");
    assert_eq!(fs::read_to_string(server.sandbox.out().join("b"))?, "password=edited-password-2\n");
    assert_eq!(
        [server.requests("auth/approle/login")?, server.requests("secret/data/app/db")?],
        [1, 1]
    );

    fs::write(server.sandbox.home().join(".vault-token"), format!("{ROOT_TOKEN}\n"))?;
    let from_file = server
        .sandbox
        .run(deploy(&server).env_remove("VAULT_TOKEN").args(["-e", "with_module=1"]))?;
    from_file.exits(0).says("custom_metadata").never_says("-password-").never_says(ROOT_TOKEN);
    server
        .sandbox
        .run(deploy(&server).env_remove("VAULT_CACERT"))?
        .exits(HOST_FAILED)
        .says("CERTIFICATE_VERIFY_FAILED");
    server
        .sandbox
        .run(deploy(&server).env_remove("VAULT_CACERT").env("VAULT_SKIP_VERIFY", "1"))?
        .exits(0);
    server.sh("vault operator seal")?;
    server.sandbox.run(&mut deploy(&server))?.exits(HOST_FAILED).says("Vault is sealed");
    Ok(())
}

fn slow_hashi_vault_takes_a_certificate_for_a_login() -> Result {
    let server = Server::start(&Engine::converge(CONVERGE))?;
    server.sh(
        r#"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=job -keyout job.key -out job.pem
        echo 'path "secret/data/app/*" { capabilities = ["read"] }' | vault policy write app -
        vault kv put secret/app/db password=from-the-vault
        vault auth enable cert
        vault write auth/cert/certs/job certificate=@job.pem token_policies=app"#,
    )?;
    let login = [
        ("AUTH_METHOD", "cert"),
        ("CERT_AUTH_PUBLIC_KEY", "job.pem"),
        ("CERT_AUTH_PRIVATE_KEY", "job.key"),
    ];
    let mut command = deploy(&server);
    command
        .env_remove("VAULT_TOKEN")
        .envs(login.map(|(name, value)| (format!("ANSIBLE_HASHI_VAULT_{name}"), value)));
    server.sandbox.run(&mut command)?.exits(0);
    assert_eq!(fs::read_to_string(server.sandbox.out().join("a"))?, "password=from-the-vault\n");
    Ok(())
}
