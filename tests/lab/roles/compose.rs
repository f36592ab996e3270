//! The roles `docker`, `compose-deploy` and `traefik`, on a real Docker engine.

use converge_test_support::lab::Lab;
use converge_test_support::{Output, Result, outside_program};
use serde_json::json;

use super::Fleet;
use crate::scene::{DRIFT, Expect, HOST_FAILED};

crate::tests![
    deploy_rolls_out_a_good_image_and_rolls_back_a_broken_one,
    slow_deploy_goes_by_a_reviewed_plan,
    slow_site_installs_docker_and_serves_through_traefik
];

const HOST: &str = "app1";
const SECRETS: [&str; 4] = [
    "p4ss $HOME ${PATH} $$ $(id) `id` # word",
    r#"it's "quoted" \n \" \$ \"#,
    " two\nlines\r\n\tand é ",
    "{{ 1 + 1 }}",
];

/// `make deploy VM_IP=...`, with no inventory.
/// The path of a file of variables for the deployment.
fn settings(fleet: &Fleet) -> Result<String> {
    let lab = &fleet.scene.lab;
    let settings = json!({
        "ansible_ssh_private_key_file": lab.file("key"),
        "ansible_ssh_common_args":
            format!("-F /dev/null -o UserKnownHostsFile={}", lab.file("known_hosts").display()),
        "compose_image": "localhost:5001/web",
        "compose_registry": "localhost:5001",
        "compose_registry_username": "lab-user",
        "compose_registry_password": "lab-password",
        "compose_health_retries": 3,
        "compose_health_delay": 1,
        "compose_env": {"DEBUG": false, "WORKERS": 4},
        "compose_secrets": (0..SECRETS.len())
            .map(|index| (format!("S{index}"), json!(format!("{{{{ lookup('env', 'SECRET_{index}') }}}}"))))
            .collect::<serde_json::Map<_, _>>(),
    });
    fleet.scene.write("deploy.json", &settings.to_string())
}

fn secrets() -> impl Iterator<Item = (String, &'static str)> {
    SECRETS.iter().enumerate().map(|(index, secret)| (format!("SECRET_{index}"), *secret))
}

/// As the supplied CI jobs do it, in a new repository.
fn deploy_by_plan(fleet: &Fleet, tag: &str) -> Result<Output> {
    const JOBS: &str =
        "mkdir -p \"$HOME/checkout\"; cd \"$HOME/checkout\"; [ -d ci ] || converge init .
        ci/run plan || [ $? = 6 ]
        ! grep p4ss reports/converge.plan || exit
        ci/run apply";
    let folder =
        std::path::Path::new(env!("CARGO_BIN_EXE_converge")).parent().ok_or("no folder")?;
    let mut command = fleet.scene.sandbox.isolated("sh".as_ref());
    command
        .args(["-ec", JOBS])
        .env("PATH", format!("{}:/usr/bin:/bin", folder.display()))
        .envs(secrets());
    command.env("VM_IP", fleet.scene.lab.address(HOST)?).env("VARS_FILE", settings(fleet)?);
    fleet.scene.sandbox.run(command.env("SSH_USER", "lab-admin").env("TAG", tag))
}

fn deploy(fleet: &Fleet, arguments: &[&str]) -> Result<Output> {
    let (lab, file) = (&fleet.scene.lab, settings(fleet)?);
    let mut command = fleet.make_command();
    command.args(["deploy", "SSH_USER=lab-admin", &format!("VM_IP={}", lab.address(HOST)?)]);
    command.arg(format!("ARGS=-vv --diff -e @{file}")).args(arguments);
    command.envs(secrets());
    let run = fleet.run_make(&mut command)?;
    run.never_says("p4ss").never_says("lab-password");
    Ok(run)
}

fn deploy_rolls_out_a_good_image_and_rolls_back_a_broken_one() -> Result {
    let fleet = Fleet::start("docker", |image| Lab::up(image, &[HOST]))?;
    let address = fleet.scene.lab.address(HOST)?;
    let page = || fleet.sh(HOST, &format!("curl -sS http://{address}:8080/"));
    let container = || fleet.sh(HOST, "docker inspect -f '{{.Id}} {{.State.StartedAt}}' app-app-1");
    fleet.sh(HOST, "lab-app publish web:1 one; lab-app publish web:2 two")?;
    fleet.sh(HOST, r#"lab-app publish web:mute mute 'CMD ["sleep", "600"]' 'STOPSIGNAL KILL'"#)?;

    deploy(&fleet, &["TAG=1", "CHECK=1"])?.exits(DRIFT);
    deploy(&fleet, &["TAG=1"])?.exits(0).says("Check the health from the controller");
    assert_eq!(page()?, "one");
    assert_eq!(fleet.sh(HOST, "stat -c %a /opt/app/.env")?, "600");
    let environment = fleet.sh(HOST, "docker inspect -f '{{json .Config.Env}}' app-app-1")?;
    let environment: Vec<String> = serde_json::from_str(&environment)?;
    let secrets = SECRETS.iter().enumerate().map(|(index, secret)| format!("S{index}={secret}"));
    for variable in secrets.chain(["DEBUG=false".into(), "WORKERS=4".into()]) {
        assert!(environment.contains(&variable), "{variable:?} is not in {environment:?}");
    }

    // Without a tag the deployed one stays.
    let first = container()?;
    deploy(&fleet, &[])?.exits(0).counts(&address, "changed=0");
    deploy(&fleet, &["CHECK=1"])?.exits(0);
    assert_eq!(container()?, first);

    deploy(&fleet, &["TAG=2"])?.exits(0);
    assert_eq!(page()?, "two");

    for tag in ["TAG=mute", "TAG=absent"] {
        deploy(&fleet, &[tag])?.exits(HOST_FAILED).says("last good release is running again");
        assert_eq!(page()?, "two");
    }
    deploy(&fleet, &["CHECK=1"])?.exits(0);

    fleet.sh(HOST, "docker rm --force app-app-1")?;
    deploy(&fleet, &["CHECK=1"])?.exits(DRIFT);
    deploy(&fleet, &[])?.exits(0);

    // The tag itself now names an image that crashes.
    fleet.sh(HOST, r#"lab-app publish web:2 broken 'CMD ["false"]'"#)?;
    deploy(&fleet, &["TAG=2"])?.exits(HOST_FAILED).says("last good release is running again");
    assert_eq!(page()?, "two");
    Ok(())
}

fn slow_deploy_goes_by_a_reviewed_plan() -> Result {
    let fleet = Fleet::start("docker", |image| Lab::up(image, &[HOST]))?;
    let page = format!("curl -sS http://{}:8080/", fleet.scene.lab.address(HOST)?);
    fleet.sh(HOST, "lab-app publish web:1 one; lab-app publish web:2 two")?;
    fleet.sh(HOST, r#"lab-app publish web:mute mute 'CMD ["sleep", "600"]' 'STOPSIGNAL KILL'"#)?;
    for (tag, text) in [("1", "one"), ("2", "two")] {
        deploy_by_plan(&fleet, tag)?.exits(0);
        assert_eq!(fleet.sh(HOST, &page)?, text);
    }
    deploy_by_plan(&fleet, "mute")?.exits(HOST_FAILED).says("last good release is running again");
    assert_eq!(fleet.sh(HOST, &page)?, "two");
    Ok(())
}

/// Makes an image from the program, since the official one cannot be had.
fn make_traefik_image(fleet: &Fleet) -> Result {
    let program = outside_program("traefik")?;
    let upload = format!("src={} dest=/srv/image/bin/ mode=755", program.display());
    fleet.scene.converge(&["exec", HOST, "-m", "copy", "-a", &upload])?.exits(0);
    let import = "cd /srv/image; cp /bin/busybox bin/kill
        cp -L --parents -t . /lib*/ld-linux* $(ldd bin/traefik | awk '$3 ~ /^.lib/ { print $3 }')
        tar -c . | docker import - traefik:v3.6";
    fleet.sh(HOST, import).map(drop)
}

fn slow_site_installs_docker_and_serves_through_traefik() -> Result {
    let fleet = Fleet::start("docker+vendors", |image| Lab::up(image, &[HOST]))?;
    fleet.sh(HOST, "lab-app publish web:latest one")?;
    make_traefik_image(&fleet)?;
    // The stand-ins for Docker's packages put these back, and must not displace Debian's.
    let hide = "systemctl disable --now docker docker.socket; mkdir -p /srv/hidden /etc/docker
        mv /usr/sbin/dockerd /usr/libexec/docker/cli-plugins/docker-compose /srv/hidden
        sed -i '/^\\(Conflicts\\|Breaks\\):.*docker-ce/d' /var/lib/dpkg/status
        echo '{\"mtu\": 1400}' >/etc/docker/daemon.json";
    fleet.sh(HOST, hide)?;
    fleet.join("apps", HOST)?;
    let configure = |host: &str, more: &str| {
        let route = format!("{{name: app, host: {host}, servers: ['http://127.0.0.1:8080']}}");
        let settings = "docker_repository: file:///srv/vendor/docker\ndocker_users: [lab-admin]";
        let image = "compose_image: localhost:5000/web";
        fleet.set(HOST, &format!("{settings}\n{image}\ntraefik_routes: [{route}]\n{more}"))?;
        fleet.make("configure")
    };
    let page = |host: &str| {
        fleet.sh(HOST, &format!("curl -ksSL --connect-to ::127.0.0.1: http://{host}/"))
    };
    let started = || fleet.sh(HOST, "docker inspect -f '{{.State.StartedAt}}' traefik-traefik-1");

    fleet.make("verify")?.exits(DRIFT);
    configure("one.example", "")?.exits(0);
    assert_eq!(page("one.example")?, "one");
    assert_eq!(fleet.sh(HOST, "jq -r '.mtu' /etc/docker/daemon.json")?, "1400");
    assert_eq!(
        fleet.sh(HOST, "runuser -u lab-admin -- docker info -f '{{.LoggingDriver}}'")?,
        "local"
    );
    fleet.is_quiet("configure")?;
    fleet.make("verify")?.exits(0);

    let first_start = started()?;
    configure("two.example", "")?.exits(0).says("Reload Traefik");
    assert_eq!(page("two.example")?, "one");
    assert_eq!(page("one.example")?, "404 page not found");
    assert_eq!(started()?, first_start);

    configure("two.example", "traefik_https: true")?.exits(0);
    assert_eq!(fleet.sh(HOST, "curl -ksS --connect-to ::127.0.0.1: https://two.example/")?, "one");
    assert_ne!(started()?, first_start);

    for container in ["app-app-1", "traefik-traefik-1"] {
        fleet.sh(HOST, &format!("docker rm --force {container}"))?;
        fleet.make("verify")?.exits(DRIFT);
        fleet.make("configure")?.exits(0);
    }
    configure("bad`rule", "")?.exits(HOST_FAILED).says("Check that Traefik serves every route");
    Ok(())
}
