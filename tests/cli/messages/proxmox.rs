//! Logging in to a stand-in for Proxmox's API, over TLS. The transcript `inventory-proxmox`
//! compares what is made of its answers with Ansible's plugin.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::Path;
use std::sync::Arc;

use converge_test_support::repository_path;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::project::{CONVERGE, Project, Ran};
use crate::provisioned::fails;
use crate::pull::says;

const PREPARE: &str = r#"
"$0" .
new='openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2'
$new -subj /CN=cluster -keyout ca.key -out ca.pem
$new -subj /CN=node -keyout node.key -out node.pem -CA ca.pem -CAkey ca.key \
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE
"#;
const LOGINS: [&str; 2] =
    ["PVEAPIToken=ci@pve!inventory=0000-1111", "PVEAuthCookie=PVE:ci@pve:ticket"];
const TOKEN: &str = "token_id: inventory\ntoken_secret: 0000-1111";

struct Cluster {
    project: Project,
    url: String,
}

impl Cluster {
    fn start() -> Self {
        let project = Project::new("");
        let mut prepare = project.command("sh");
        prepare.args(["-euc", PREPARE]).arg(repository_path("tests/cli/stand-ins/proxmox-api.sh"));
        assert!(prepare.output().unwrap().status.success());
        let chain = vec![CertificateDer::from_pem_file(project.path("node.pem")).unwrap()];
        let key = PrivateKeyDer::from_pem_file(project.path("node.key")).unwrap();
        #[allow(deprecated, reason = "the client has the same provider")]
        let config = Arc::new(
            ServerConfig::builder().with_no_client_auth().with_single_cert(chain, key).unwrap(),
        );
        let (listener, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), project.path(""));
        let url = format!("https://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                _ = answer(
                    StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket),
                    &folder,
                );
            }
        });
        Self { project, url }
    }

    fn graph(&self, options: &str, variables: &[(&str, &str)]) -> Ran {
        let source = format!(
            "plugin: community.proxmox.proxmox\nurl: {}\nuser: ci@pve\n{options}",
            self.url
        );
        std::fs::write(self.project.path("pve.proxmox.yml"), source).unwrap();
        let mut command = self.project.command(CONVERGE);
        command
            .args(["inventory", "-i", "pve.proxmox.yml", "--graph"])
            .envs(variables.iter().copied());
        self.project.ran(command.output().unwrap())
    }
}

fn answer(stream: impl Read + Write, folder: &Path) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let head: Vec<_> =
        stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head
        .iter()
        .find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let mut form = vec![0; length.unwrap_or(0)];
    stream.read_exact(&mut form)?;
    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or("/");
    let (status, body) = match std::fs::read_to_string(folder.join(&path[1..]).join("index")) {
        _ if path == "/api2/json/access/ticket"
            && form == b"username=ci%40pve&password=hunter22" =>
        {
            (200, r#"{"data": {"ticket": "PVE:ci@pve:ticket"}}"#.into())
        }
        _ if form == b"username=ci%40pve&password=first-factor" => {
            (200, r#"{"data": {"ticket": "PVE:!tfa!half", "NeedTFA": 1}}"#.into())
        }
        _ if !head.iter().any(|line| LOGINS.iter().any(|login| line.ends_with(login))) => {
            (401, String::new())
        }
        Ok(body) => (200, body),
        Err(_) => (500, r#"{"data": null}"#.into()),
    };
    write!(
        stream.get_mut(),
        "HTTP/1.1 {status} -\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    )
}

#[test]
fn a_private_authority_a_token_and_a_password_all_work() {
    let cluster = Cluster::start();
    for ran in [
        cluster.graph(&format!("{TOKEN}\nca_path: ca.pem"), &[]),
        cluster.graph(&format!("{TOKEN}\nvalidate_certs: false"), &[]),
        cluster.graph("", &[("REQUESTS_CA_BUNDLE", "ca.pem"), ("PROXMOX_PASSWORD", "hunter22")]),
    ] {
        says(&ran, "@proxmox_pve2_qemu:\n  |  |--db1.example");
        says(&ran, "`pve3` is offline, so its guests are left out");
    }
    fails(&cluster.graph(TOKEN, &[]), "name the cluster's authority in `ca_path`");
    fails(&cluster.graph("ca_path: ca.pem", &[]), "Proxmox needs `user`, with");
    fails(&cluster.graph("ca_path: ca.pem\npassword: first-factor", &[]), "needs a second factor");
    for login in ["token_id: inventory\ntoken_secret: wrong-secret", "password: wrong-secret"] {
        let ran = cluster.graph(&format!("ca_path: ca.pem\n{login}"), &[]);
        fails(&ran, "HTTP status 401");
        assert!(!ran.stderr.contains("wrong-secret"), "{ran}");
    }
}

#[test]
fn a_part_of_the_cluster_never_passes_for_the_whole() {
    let (cluster, options) = (Cluster::start(), format!("{TOKEN}\nca_path: ca.pem"));
    fails(
        &cluster.graph(&format!("{options}\nexclude_nodes: true\nfilters: ['false']"), &[]),
        "gives no hosts",
    );
    let guests = cluster.project.path("api2/json/nodes/pve2/qemu/index");
    std::fs::write(&guests, r#"{"data": [{"vmid": 7, "name": "web1.example"}]}"#).unwrap();
    fails(&cluster.graph(&options, &[]), "100 and 7 are both named");
    std::fs::remove_file(guests).unwrap();
    fails(&cluster.graph(&options, &[]), "nodes/pve2/qemu`: HTTP status 500");
}

#[test]
fn a_pool_s_members_are_known_by_their_ids() {
    let cluster = Cluster::start();
    let members = r#"{"data": {"members": [{"vmid": 102}, {"vmid": 7, "name": "web1.example"}]}}"#;
    std::fs::write(cluster.project.path("api2/json/pools/spare/index"), members).unwrap();
    let ran = cluster.graph(&format!("{TOKEN}\nca_path: ca.pem"), &[]);
    let (_, rest) = ran.stdout.split_once("@proxmox_pool_spare:").unwrap();
    let listed = rest.split('@').next().unwrap();
    assert!(listed.contains("db1.example") && !listed.contains("web1.example"), "{ran}");
}
