//! The parameters of `dnf` that become options of the program.

use converge_host::Command;

use crate::prelude::*;

#[derive(Params)]
#[params(exclusive("best", "nobest"))]
pub struct Options {
    /// Remove installed packages if that resolves a conflict.
    pub allowerasing: bool,
    /// Take the newest version or fail, rather than an older one that fits.
    best: Option<bool>,
    /// The opposite of `best`.
    nobest: Option<bool>,
    /// Upgrade only what is marked as mending bugs.
    pub bugfix: bool,
    /// Upgrade only what is marked as mending security.
    pub security: bool,
    /// Work from the cache alone.
    cacheonly: bool,
    /// The configuration file to use.
    conf_file: Option<String>,
    /// Ignore the excludes of `all`, `main` or one repository.
    disable_excludes: Option<String>,
    /// Accept packages without checking their signatures.
    disable_gpg_check: bool,
    /// Plugins to turn off.
    disable_plugin: Vec<String>,
    /// Plugins to turn on.
    enable_plugin: Vec<String>,
    /// Repositories to leave out.
    disablerepo: Vec<String>,
    /// Repositories to use although they are disabled.
    enablerepo: Vec<String>,
    /// Packages to leave out.
    exclude: Vec<String>,
    /// Download the packages and do not install them.
    pub download_only: bool,
    /// Where `download_only` puts them.
    pub download_dir: Option<String>,
    /// Install what is recommended too.
    #[param(default = "true")]
    install_weak_deps: bool,
    /// The root folder to install into.
    #[param(default = "/")]
    pub installroot: String,
    /// The release to install from.
    releasever: Option<String>,
    /// Pass over packages that cannot be had or installed.
    skip_broken: bool,
    /// Check the certificates of repositories.
    #[param(default = "true")]
    sslverify: bool,
    /// Check the certificate of the server when a name is a URL.
    #[param(default = "true")]
    validate_certs: bool,
    /// `dnf5` runs that program, and the others run `dnf`.
    #[param(default = "auto")]
    use_backend: Backend,
    /// dnf waits for its lock as long as it takes.
    #[param(default = "30", ignored)]
    _lock_timeout: i64,
    /// Accepted and not needed: the module depends on nothing.
    _auto_install_module_deps: bool,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Backend {
    #[choice("auto", "dnf", "dnf4", "yum", "yum4")]
    Auto,
    Dnf5,
}

impl Options {
    /// dnf with the options that every verb takes.
    pub fn dnf(&self) -> Command {
        let each = |option: &str, values: &[String]| -> Vec<_> {
            values.iter().map(|value| format!("--{option}={}", value.trim())).collect()
        };
        let best = self.best.or(self.nobest.map(|nobest| !nobest));
        // dnf 4 knows only the first word for it, and dnf 5 only the second.
        let unexcluded = self
            .disable_excludes
            .as_deref()
            .map(|id| if id.trim() == "all" { "all,*" } else { id.trim() });
        Command::new([if self.use_backend == Backend::Dnf5 { "dnf5" } else { "dnf" }])
            .args(best.map(|best| format!("--setopt=best={best}")))
            .flag("--cacheonly", self.cacheonly)
            .args(each("config", self.conf_file.as_slice()))
            .args(unexcluded.map(|ids| format!("--setopt=disable_excludes={ids}")))
            .arg(if self.disable_gpg_check {
                "--nogpgcheck"
            } else {
                "--setopt=localpkg_gpgcheck=1"
            })
            .args(each("disableplugin", &self.disable_plugin))
            .args(each("enableplugin", &self.enable_plugin))
            .args(each("disablerepo", &self.disablerepo))
            .args(each("enablerepo", &self.enablerepo))
            .args(each("exclude", &self.exclude))
            .arg(format!("--setopt=install_weak_deps={}", self.install_weak_deps))
            .args((self.installroot != "/").then(|| format!("--installroot={}", self.installroot)))
            .args(each("releasever", self.releasever.as_slice()))
            .flag("--setopt=strict=0", self.skip_broken)
            .flag("--setopt=sslverify=0", !self.sslverify || !self.validate_certs)
    }
}
