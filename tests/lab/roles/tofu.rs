//! From `tofu apply` to a healthy application.

use std::fs;

use converge_test_support::lab::Lab;
use converge_test_support::{Result, outside_program};

use super::Fleet;
use crate::scene::Expect;

crate::tests![slow_tofu_apply_leads_to_a_healthy_deployment];

const HOST: &str = "app1";
/// No provider can be downloaded, so a built-in resource stands for the machine. The state is encrypted.
const STACK: &str = r#"
terraform {
  encryption {
    key_provider "pbkdf2" "lab" { passphrase = "only for this one test" }
    method "aes_gcm" "lab" { keys = key_provider.pbkdf2.lab }
    state { method = method.aes_gcm.lab }
  }
}
variable "address" {}
resource "terraform_data" "vm" { input = "${var.address}/24" }
output "vm_ip" { value = terraform_data.vm.output }
output "registry_password" {
  value     = "lab-password"
  sensitive = true
}
"#;
const SOURCE: &str = "\
plugin: tofu_output
project_path: ../infra
hosts: {apps: vm_ip}
vars: {compose_registry_password: registry_password}
";

fn slow_tofu_apply_leads_to_a_healthy_deployment() -> Result {
    let program = outside_program("tofu")?.display().to_string();
    let fleet = Fleet::start("docker", |image| Lab::up(image, &[HOST]))?;
    let (scene, address) = (&fleet.scene, fleet.scene.lab.address(HOST)?);
    fleet.sh(HOST, "lab-app publish web:1 provisioned")?;
    scene.write("infra/main.tf", STACK)?;
    let source = scene.write("inventory/tofu.yaml", &format!("{SOURCE}binary_path: {program}"))?;
    let settings = serde_json::json!({
        "ansible_user": "lab-admin",
        "ansible_ssh_private_key_file": scene.lab.file("key"),
        "ansible_ssh_common_args": format!("-F /dev/null -o UserKnownHostsFile={}", scene.lab.file("known_hosts").display()),
        "compose_image": "localhost:5001/web",
        "compose_registry": "localhost:5001",
        "compose_registry_username": "lab-user",
        "compose_check_from_controller": true,
    });
    scene.write("inventory/group_vars/apps.json", &settings.to_string())?;
    let tofu = |verb: &str| {
        let mut command = scene.sandbox.isolated(program.as_ref());
        command.args([verb, "-auto-approve", "-var", &format!("address={address}")]);
        scene.sandbox.run(command.current_dir(scene.sandbox.home().join("infra")))
    };
    let deploy = || {
        fleet.run_make(fleet.make_command().args([
            "deploy",
            "TAG=1",
            "ARGS=-vv",
            &format!("INVENTORY={source}"),
        ]))
    };

    deploy()?.exits(1).says("has it been applied");
    tofu("apply")?.exits(0);
    assert!(
        !fs::read_to_string(scene.sandbox.home().join("infra/terraform.tfstate"))?
            .contains(&address)
    );
    deploy()?.exits(0).says("Check the health from the controller").never_says("lab-password");
    assert_eq!(fleet.sh(HOST, &format!("curl -sS http://{address}:8080/"))?, "provisioned");
    deploy()?.exits(0).counts(&address, "changed=0");
    let listing =
        scene.sandbox.run(scene.sandbox.command().args(["inventory", "--list", "-i", &source]))?;
    listing.exits(0).says("********").never_says("lab-password");
    tofu("destroy")?.exits(0);
    deploy()?.exits(1).says("there is no output");
    Ok(())
}
