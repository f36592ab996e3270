use converge_host::read::StatOf;

use super::Presence;
use super::debian::sources::FOLDER;
use crate::files::{FileAttributes, FileContent, Found, Look, ManagedFile, Mode, describe};
use crate::network::{HttpOptions, download, is_url};
use crate::prelude::*;

const KEYRINGS: &str = "/etc/apt/keyrings";

/// Writes or removes a `.sources` file for apt, and its key. It does not update the package lists.
#[derive(Params)]
#[module(name = "ansible.builtin.deb822_repository", returns("dest", "key_filename", "repo"))]
#[module(prefetchable, has_source)]
#[params(exclusive("exclude", "include"))]
#[module(domain = &domains::PACKAGES)]
pub struct Deb822Repository {
    /// The repository's name, which also names its files.
    name: String,
    /// Whether apt should have it.
    #[param(default = "present")]
    state: Presence,
    /// Binary packages, sources or both.
    #[param(default = "deb")]
    types: Vec<Kind>,
    /// Its addresses.
    uris: Option<Vec<String>>,
    /// Releases such as `bookworm`, or paths that end in a slash.
    suites: Option<Vec<String>>,
    /// Sections such as `main`.
    components: Option<Vec<String>>,
    /// Its key: a URL to download, a path on the host, fingerprints, or the armoured key itself.
    signed_by: Option<String>,
    /// Whether apt uses it.
    enabled: Option<bool>,
    /// The architectures to fetch lists for.
    architectures: Option<Vec<String>>,
    /// The languages to fetch descriptions in.
    languages: Option<Vec<String>>,
    /// The kinds of index to fetch.
    targets: Option<Vec<String>>,
    /// The only packages to take from it. Needs apt 3.1.
    include: Option<Vec<String>>,
    /// Packages not to take from it. Needs apt 3.1.
    exclude: Option<Vec<String>>,
    /// Trust it without any signature.
    trusted: Option<bool>,
    /// Use it even if it is not signed.
    allow_insecure: Option<bool>,
    /// Use it even if its signature is weak.
    allow_weak: Option<bool>,
    /// Go on using it if it stops being signed.
    allow_downgrade_to_insecure: Option<bool>,
    /// Fetch indexes by their checksums.
    by_hash: Option<bool>,
    /// Fetch only the differences between indexes.
    pdiffs: Option<bool>,
    /// Hold its dates against the host's clock.
    check_date: Option<bool>,
    /// Refuse an index that has expired.
    check_valid_until: Option<bool>,
    /// How many seconds its date may be ahead.
    date_max_future: Option<i64>,
    /// Where its `InRelease` file is, from the usual place.
    inrelease_path: Option<String>,
    /// The permissions of the `.sources` file.
    #[param(default = "0644")]
    mode: Mode,
    /// Accepted and not needed: the module depends on nothing.
    _install_python_debian: bool,
}

#[derive(Choice, Clone, Copy)]
enum Kind {
    Deb,
    #[choice("deb-src")]
    DebSrc,
}

impl Module for Deb822Repository {
    async fn plan(self, task: &Task) -> Result<Plan> {
        if self.name.is_empty() || self.name.contains(['/', '\n']) {
            return Err(Failure::new("`name` names files, so it cannot be empty or hold a slash"));
        }
        let signer =
            self.signed_by.clone().filter(|text| text.starts_with('/')).map(StatOf::target);
        let (current, former) = (self.name.replace(' ', "-"), former_stem(&self.name));
        let (current, former, signer) =
            task.host.read((self.files(&current), self.files(&former), signer)).await?;
        let (sources, armoured, binary) = if former.0.exists() { former } else { current };

        let mut plan = Plan::new(Outcome::default().with("dest", sources.path()));
        if self.state == Presence::Absent {
            for file in [&sources, &armoured, &binary] {
                file.remove(&mut plan);
            }
            plan.predicted
                .values
                .extend(map! { "key_filename" => binary.path(), "repo" => Value::Null });
            return Ok(plan);
        }
        let key_file = match self.signed_by.as_deref().filter(|text| is_url(text)) {
            Some(url) => Some(plan_key(task, &mut plan, url, &armoured, &binary).await?),
            None => self.signed_by.clone().filter(|_| signer.flatten().is_some()),
        };
        let text = self.text(key_file.as_deref());
        sources.write(task, &mut plan, FileContent::text(&text)).await?;
        plan.predicted.values.extend(map! { "key_filename" => key_file, "repo" => text });
        describe::path(&mut plan, sources.path(), sources.stat());
        Ok(plan)
    }
}

async fn plan_key(
    task: &Task,
    plan: &mut Plan,
    url: &str,
    armoured: &Found,
    binary: &Found,
) -> Result<String> {
    let key = download(&task.host, url, HttpOptions::default()).await?.bytes()?;
    let is_armoured = String::from_utf8_lossy(&key).contains("-----BEGIN PGP");
    let file = if is_armoured { armoured } else { binary };
    file.write(task, plan, FileContent::bytes(key)).await?;
    Ok(file.path().into())
}

/// The name that older versions of Ansible gave the files. One that exists stays in use.
fn former_stem(name: &str) -> String {
    let mut stem = String::new();
    let mut after_gap = false;
    for character in name.to_lowercase().chars() {
        let is_gap = character == '_' || character.is_whitespace();
        match character {
            _ if is_gap && !after_gap => stem.push('-'),
            'a'..='z' | '0'..='9' | '-' => stem.push(character),
            _ => {}
        }
        after_gap = is_gap;
    }
    stem
}

impl Deb822Repository {
    /// The `.sources` file, and its key in armour and without.
    fn files(&self, stem: &str) -> (Look, Look, Look) {
        let attributes =
            FileAttributes { mode: Some(self.mode.clone()), ..FileAttributes::default() };
        let sources = ManagedFile::new(format!("{FOLDER}/{stem}.sources")).attributes(&attributes);
        // apt reads keys as an unprivileged user.
        let open = FileAttributes { mode: Some(Mode::Bits(0o755)), ..FileAttributes::default() };
        let key = |suffix| {
            let file = ManagedFile::new(format!("{KEYRINGS}/{stem}.{suffix}"));
            file.mode(0o644).parents_with(open.clone()).compare()
        };
        (sources.compare(), key("asc"), key("gpg"))
    }

    fn text(&self, key_file: Option<&str>) -> String {
        let flag = |flag: Option<bool>| flag.map(|flag| if flag { "yes" } else { "no" }.to_owned());
        let list = |items: &Option<Vec<String>>| items.as_ref().map(|items| items.join(" "));
        let types = self.types.iter().map(Kind::to_string).collect();
        let fields = [
            ("Allow-Downgrade-To-Insecure", flag(self.allow_downgrade_to_insecure)),
            ("Allow-Insecure", flag(self.allow_insecure)),
            ("Allow-Weak", flag(self.allow_weak)),
            ("Architectures", list(&self.architectures)),
            ("By-Hash", flag(self.by_hash)),
            ("Check-Date", flag(self.check_date)),
            ("Check-Valid-Until", flag(self.check_valid_until)),
            ("Components", list(&self.components)),
            ("Date-Max-Future", self.date_max_future.map(|seconds| seconds.to_string())),
            ("Enabled", flag(self.enabled)),
            ("Exclude", list(&self.exclude)),
            ("Include", list(&self.include)),
            ("Inrelease-Path", self.inrelease_path.clone()),
            ("Languages", list(&self.languages)),
            ("X-Repolib-Name", Some(self.name.clone())),
            ("Pdiffs", flag(self.pdiffs)),
            ("Signed-By", key_file.map(String::from).or(self.signed_by.clone())),
            ("Suites", list(&self.suites)),
            ("Targets", list(&self.targets)),
            ("Trusted", flag(self.trusted)),
            ("Types", list(&Some(types))),
            ("URIs", list(&self.uris)),
        ];
        fields.iter().filter_map(|(name, value)| Some(field(name, value.as_ref()?))).collect()
    }
}

/// A value of several lines is indented, with a dot for an empty line.
fn field(name: &str, value: &str) -> String {
    if !value.contains('\n') {
        return format!("{name}:{}{value}\n", if value.is_empty() { "" } else { " " });
    }
    let lines =
        value.trim().lines().map(str::trim).map(|line| if line.is_empty() { "." } else { line });
    lines.fold(format!("{name}:\n"), |text, line| format!("{text}    {line}\n"))
}
