//! Galaxy servers that are busy, fail or want a login, and collections for another Ansible.

use converge_test_support::file_server;

use crate::project::{CONVERGE, Project, Ran};
use crate::pull::says;

/// `acme.web` 2.0.0 is too new for us. The role `acme.db` has a release, and its branch is `main`.
const PUBLISH: &str = r#"
put() { mkdir -p "www/api/$1"; echo "$2" >"www/api/$1/index"; }
put . '{"available_versions": {"v1": "v1/", "v3": "v3/"}}'
versions=v3/collections/acme/web/versions
put $versions '{"data": [{"version": "1.0.0"}, {"version": "2.0.0", "requires_ansible": ">=9"}]}'
for version in 1.0.0 2.0.0; do
    echo '{"collection_info": {"namespace": "acme", "name": "web", "version": "'$version'"}}' >MANIFEST.json
    tar -czf www/$version.tar.gz MANIFEST.json
    put $versions/$version '{"download_url": "/'$version'.tar.gz"}'
done
put v1/roles '{"results": [{"id": 1, "github_branch": "main"}]}'
put v1/roles/1/versions '{"results": [{"name": "1.0"}]}'
"#;

struct Galaxy {
    project: Project,
    url: String,
}

impl Galaxy {
    fn start(project: Project) -> Self {
        assert!(project.command("sh").args(["-euc", PUBLISH]).output().unwrap().status.success());
        let url = file_server::start(&project.path("www")).unwrap();
        Self { project, url }
    }

    /// The settings follow the `url` of the server `main`, and `URL` in them is its address.
    fn install(&self, servers: &str, settings: &str, words: &[&str]) -> Ran {
        let text = format!(
            "[galaxy]\nserver_list = {servers}\n[galaxy_server.main]\nurl = URL/api/\n{settings}\n"
        );
        let file = self.project.path("galaxy.cfg");
        std::fs::write(&file, text.replace("URL", &self.url)).unwrap();
        let mut command = self.project.command(CONVERGE);
        command
            .env("ANSIBLE_CONFIG", file)
            .args(["galaxy", words[0], "install", "-f", "-p", "into"]);
        self.project.ran(command.args(&words[1..]).output().unwrap())
    }
}

const WEB: &[&str] = &["collection", "acme.web"];
const INSTALLED: &str = "acme.web:1.0.0 was installed";

#[test]
fn a_busy_server_is_asked_again_and_a_broken_one_is_not() {
    let galaxy = Galaxy::start(Project::new("").with("www/1.0.0.tar.refusals", "500\n429\n"));
    says(&galaxy.install("main", "", WEB), "HTTP status 500");
    says(&galaxy.install("main", "", WEB), INSTALLED);
}

#[test]
fn a_failing_server_gives_way_with_a_warning() {
    let galaxy = Galaxy::start(Project::new("").with("www/down/.authorization", "unknown"));
    let down = "[galaxy_server.down]\nurl = URL/down/api/";
    let ran = galaxy.install("down, main", down, WEB);
    says(&ran, INSTALLED);
    says(&ran, "on the other servers only");
    let ran = galaxy.install("down", down, WEB);
    assert!(ran.exit != 0 && ran.stderr.contains("HTTP status 401"), "{ran}");
}

#[test]
fn a_client_s_secret_is_exchanged_again_when_the_token_is_old() {
    let project = Project::new("")
        .with("www/api/.authorization", "Own abc")
        .with("www/sso", r#"{"access_token": "abc", "token_type": "Own", "expires_in": 0}"#);
    let galaxy = Galaxy::start(project);
    says(
        &galaxy.install("main", "auth_url = URL/sso\nclient_id = me\nclient_secret = pw", WEB),
        INSTALLED,
    );
    let form = "grant_type=client_credentials&client_id=me&client_secret=pw&scope=api.console\n";
    assert!(galaxy.project.read("www/sso.posted").starts_with(&form.repeat(2)));
}

#[test]
fn a_user_s_name_wins_over_a_token() {
    let galaxy = Galaxy::start(Project::new("").with("www/api/.authorization", "Basic bWU6cHc="));
    says(&galaxy.install("main", "token = t\nusername = me\npassword = pw", WEB), INSTALLED);
}

#[test]
fn a_collection_for_another_ansible_is_passed_over() {
    let project = Project::new("")
        .with("own/galaxy.yml", "{namespace: acme, name: own, version: 1.0.0}")
        .with("own/meta/runtime.yml", "requires_ansible: '<2.10'");
    let galaxy = Galaxy::start(project);
    says(&galaxy.install("main", "", &["collection", "acme.web:2.0.0"]), "needs Ansible >=9");
    says(&galaxy.install("main", "", &["collection", "./own"]), "needs Ansible <2.10");
    let ignore = "[defaults]\ncollections_on_ansible_version_mismatch = ignore";
    says(&galaxy.install("main", ignore, WEB), "acme.web:2.0.0 was installed");
}

#[test]
fn master_is_a_version_of_every_role() {
    let galaxy = Galaxy::start(Project::new(""));
    says(&galaxy.install("main", "", &["role", "acme.db,other"]), "has no version `other`");
    // The role names no repository, so that GitHub is not asked.
    says(&galaxy.install("main", "", &["role", "acme.db,master"]), "has no download");
}
