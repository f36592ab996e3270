use std::collections::BTreeMap;
use std::ops::Range;

use super::Presence;
use crate::files::{FileAttributes, FileContent, ManagedFile, paths, result_diff};
use crate::prelude::*;

/// Writes or removes a repository's section in one of dnf's `.repo` files.
#[derive(Params)]
#[module(name = "ansible.builtin.yum_repository", returns("repo", "state"))]
#[module(domain = &domains::PACKAGES)]
#[module(prefetchable)]
pub struct YumRepository {
    /// The repository's id, which names its section.
    name: String,
    /// Whether dnf should have it. A file that is left with no repository is removed.
    #[param(default = "present")]
    state: Presence,
    /// Its name for people.
    description: Option<String>,
    /// The file, without its folder and `.repo`, if not named after the repository.
    file: Option<String>,
    /// The file's folder.
    #[param(default = "/etc/yum.repos.d")]
    reposdir: HostPath,
    /// Download from it in parallel. Only for yum 3.
    r#async: Option<bool>,
    /// The bytes a second of which `throttle` is a share.
    bandwidth: Option<String>,
    /// Its addresses.
    baseurl: Option<Vec<String>>,
    /// How costly it is to use, against other repositories.
    cost: Option<String>,
    /// Let its mirrors count this host once a week.
    countme: Option<bool>,
    /// The largest share of the packages' size that delta lists may have.
    deltarpm_metadata_percentage: Option<String>,
    /// The largest share of a package's size that a delta may have.
    deltarpm_percentage: Option<String>,
    /// Whether dnf uses it.
    enabled: Option<bool>,
    /// Whether its package groups are used.
    enablegroups: Option<bool>,
    /// Packages not to take from it.
    #[param(alias = "excludepkgs")]
    exclude: Option<Vec<String>>,
    /// `roundrobin` or `priority`: the order in which its addresses are tried.
    failovermethod: Option<String>,
    /// The address of its certifying key. Only for yum 3.
    gpgcakey: Option<String>,
    /// Check its packages' signatures.
    gpgcheck: Option<bool>,
    /// The addresses of its keys.
    gpgkey: Option<Vec<String>>,
    /// What proxies may cache: `all`, `packages` or `none`. Only for yum 3.
    http_caching: Option<String>,
    /// Another file of settings to read.
    include: Option<String>,
    /// The only packages to take from it.
    includepkgs: Option<Vec<String>>,
    /// `4`, `6`, `IPv4`, `IPv6` or `whatever`.
    ip_resolve: Option<String>,
    /// Reuse connections. Only for yum 3.
    keepalive: Option<bool>,
    /// For how long its lists are good.
    metadata_expire: Option<String>,
    /// Which commands heed `metadata_expire`. Only for yum 3.
    metadata_expire_filter: Option<String>,
    /// The address of a metalink that names its mirrors.
    metalink: Option<String>,
    /// The address of a list of its mirrors.
    mirrorlist: Option<String>,
    /// For how long that list is good. Only for yum 3.
    mirrorlist_expire: Option<String>,
    /// Offer its packages even where a module would hide them.
    module_hotfixes: Option<bool>,
    /// The password for it.
    #[param(secret)]
    password: Option<String>,
    /// Its rank, from 1, the highest, to 99.
    priority: Option<String>,
    /// Keep other repositories from upgrading its packages. Only for yum 3.
    protect: Option<bool>,
    /// The proxy for it, or `_none_`.
    proxy: Option<String>,
    /// The password for the proxy.
    #[param(secret)]
    proxy_password: Option<String>,
    /// The user for the proxy.
    proxy_username: Option<String>,
    /// Check its lists' signatures.
    repo_gpgcheck: Option<bool>,
    /// How often to try a download.
    retries: Option<String>,
    /// Reach it through the S3 plugin.
    s3_enabled: Option<bool>,
    /// Go on without it if it cannot be reached.
    skip_if_unavailable: Option<bool>,
    /// Check that the certificates can be read. Only for yum 3.
    ssl_check_cert_permissions: Option<bool>,
    /// The authorities that its certificate is checked against.
    #[param(alias = "ca_cert")]
    sslcacert: Option<String>,
    /// The certificate to log in with.
    #[param(alias = "client_cert")]
    sslclientcert: Option<String>,
    /// That certificate's key.
    #[param(alias = "client_key")]
    sslclientkey: Option<String>,
    /// Check its certificate.
    #[param(alias = "validate_certs")]
    sslverify: Option<bool>,
    /// The greatest speed of a download.
    throttle: Option<String>,
    /// How many seconds to wait for it.
    timeout: Option<String>,
    /// Variables to show beside its name. Only for yum 3.
    ui_repoid_vars: Option<String>,
    /// The user for it.
    username: Option<String>,
    #[param(flatten)]
    attributes: FileAttributes,
}

type Settings = BTreeMap<String, String>;

impl Module for YumRepository {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let wanted = (self.state == Presence::Present).then(|| self.settings()).transpose()?;
        let path = paths::join(
            &self.reposdir,
            &format!("{}.repo", self.file.as_ref().unwrap_or(&self.name)),
        );
        let found =
            task.host.read(ManagedFile::new(path).attributes(&self.attributes).read()).await?;
        let mut text = found.text().unwrap_or_default();
        let place = section(&text, &self.name);

        let mut plan = Plan::new(Outcome::new(
            map! { "repo" => &self.name, "state" => self.state.to_string() },
        ));
        let old = place.clone().and_then(|place| text.get(place)).map(settings_in);
        let [before, after] = [&old, &wanted]
            .map(|settings| settings.as_ref().map(|s| written(&self.name, s)).unwrap_or_default());
        plan.predicted.values.set("diff", result_diff::texts(found.path(), &before, &after));
        if old == wanted {
            found.keep(task, &mut plan).await?;
            return Ok(plan);
        }
        if place.is_none() && !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        let new = wanted.map(|settings| written(&self.name, &settings)).unwrap_or_default();
        text.replace_range(place.unwrap_or(text.len()..text.len()), &new);
        if text.lines().any(|line| line.starts_with('[')) {
            found.write(task, &mut plan, FileContent::text(&text)).await?;
        } else {
            found.remove(&mut plan);
        }
        Ok(plan)
    }
}

/// From the section's heading to the next one.
fn section(text: &str, name: &str) -> Option<Range<usize>> {
    let starts = text
        .match_indices('[')
        .map(|(at, _)| at)
        .filter(|at| *at == 0 || text[..*at].ends_with('\n'));
    let mut starts = starts.skip_while(|at| !text[*at..].starts_with(&format!("[{name}]")));
    Some(starts.next()?..starts.next().unwrap_or(text.len()))
}

fn settings_in(section: &str) -> Settings {
    let mut pairs: Vec<(String, String)> = Vec::new();
    let is_setting = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with(['#', ';']);
    for line in section.lines().skip(1).filter(is_setting) {
        match pairs.last_mut() {
            Some((_, value)) if line.starts_with([' ', '\t']) => value.extend(["\n", line.trim()]),
            _ => {
                let (name, value) = line.split_once('=').unwrap_or((line, ""));
                pairs.push((name.trim().to_lowercase(), value.trim().into()));
            }
        }
    }
    pairs.into_iter().collect()
}

fn written(name: &str, settings: &Settings) -> String {
    let lines =
        settings.iter().map(|(name, value)| format!("{name} = {}\n", value.replace('\n', "\n\t")));
    format!("[{name}]\n{}\n", lines.collect::<String>())
}

impl YumRepository {
    fn settings(&self) -> Result<Settings> {
        if self.baseurl.is_none() && self.mirrorlist.is_none() && self.metalink.is_none() {
            return Err(Failure::new(
                "state is present but any of the following are missing: baseurl, mirrorlist, metalink",
            ));
        }
        if self.description.is_none() {
            return Err(Failure::new(
                "state is present but all of the following are missing: description",
            ));
        }
        let flag = |flag: Option<bool>| flag.map(|flag| u8::from(flag).to_string());
        let joined = |items: &Option<Vec<String>>, gap| items.as_ref().map(|items| items.join(gap));
        let all = [
            ("name", self.description.clone()),
            ("async", flag(self.r#async)),
            ("bandwidth", self.bandwidth.clone()),
            ("baseurl", joined(&self.baseurl, "\n")),
            ("cost", self.cost.clone()),
            ("countme", flag(self.countme)),
            ("deltarpm_metadata_percentage", self.deltarpm_metadata_percentage.clone()),
            ("deltarpm_percentage", self.deltarpm_percentage.clone()),
            ("enabled", flag(self.enabled)),
            ("enablegroups", flag(self.enablegroups)),
            ("exclude", joined(&self.exclude, " ")),
            ("failovermethod", self.failovermethod.clone()),
            ("gpgcakey", self.gpgcakey.clone()),
            ("gpgcheck", flag(self.gpgcheck)),
            ("gpgkey", joined(&self.gpgkey, "\n")),
            ("http_caching", self.http_caching.clone()),
            ("include", self.include.clone()),
            ("includepkgs", joined(&self.includepkgs, " ")),
            ("ip_resolve", self.ip_resolve.clone()),
            ("keepalive", flag(self.keepalive)),
            ("metadata_expire", self.metadata_expire.clone()),
            ("metadata_expire_filter", self.metadata_expire_filter.clone()),
            ("metalink", self.metalink.clone()),
            ("mirrorlist", self.mirrorlist.clone()),
            ("mirrorlist_expire", self.mirrorlist_expire.clone()),
            ("module_hotfixes", flag(self.module_hotfixes)),
            ("password", self.password.clone()),
            ("priority", self.priority.clone()),
            ("protect", flag(self.protect)),
            ("proxy", self.proxy.clone()),
            ("proxy_password", self.proxy_password.clone()),
            ("proxy_username", self.proxy_username.clone()),
            ("repo_gpgcheck", flag(self.repo_gpgcheck)),
            ("retries", self.retries.clone()),
            ("s3_enabled", flag(self.s3_enabled)),
            ("skip_if_unavailable", flag(self.skip_if_unavailable)),
            ("ssl_check_cert_permissions", flag(self.ssl_check_cert_permissions)),
            ("sslcacert", self.sslcacert.clone()),
            ("sslclientcert", self.sslclientcert.clone()),
            ("sslclientkey", self.sslclientkey.clone()),
            ("sslverify", flag(self.sslverify)),
            ("throttle", self.throttle.clone()),
            ("timeout", self.timeout.clone()),
            ("ui_repoid_vars", self.ui_repoid_vars.clone()),
            ("username", self.username.clone()),
        ];
        let tidy =
            |value: String| value.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n");
        Ok(all.into_iter().filter_map(|(name, value)| Some((name.into(), tidy(value?)))).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_section_reads_back_from_among_others() {
        let settings =
            Settings::from([("baseurl".into(), "a\nb?c=[d]".into()), ("name".into(), "é".into())]);
        let text = format!("[ab]\nx=1\n{}[c]\n", written("a", &settings));
        assert_eq!(settings_in(&text[section(&text, "a").unwrap()]), settings);
        assert_eq!(section(&text, "d"), None);
    }
}
