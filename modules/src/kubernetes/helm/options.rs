//! The parameters of `helm` that are only flags of its commands.

use converge_host::Command;

use crate::prelude::*;

/// Those that decide what is rendered.
#[derive(Params)]
pub struct Chart {
    /// `REPOSITORY/CHART`, a URL, or the path of a chart's folder or package on the host.
    pub chart_ref: Option<HostPath>,
    /// The URL of the repository that has it, which then need not be added.
    pub chart_repo_url: Option<String>,
    /// Its version, or a range. By default the newest.
    pub chart_version: Option<String>,
    /// Do not check the certificate of the chart's server.
    #[param(alias = "skip_tls_certs_check")]
    insecure_skip_tls_verify: bool,
    /// Reach an OCI registry without TLS.
    plain_http: bool,
    /// The program that rewrites the manifests; with Helm 4, the plugin.
    post_renderer: Option<String>,
    /// Leave out the chart's `crds` folder.
    skip_crds: bool,
    /// Do not check the values against the chart's schema.
    skip_schema_validation: bool,
    /// Adopt objects that exist and belong to no release.
    take_ownership: bool,
    /// Make the namespace if it is missing.
    create_namespace: bool,
}

impl Chart {
    pub fn add_to(&self, command: Command) -> Command {
        command
            .option("--repo", self.chart_repo_url.as_ref())
            .option("--version", self.chart_version.as_ref())
            .flag("--insecure-skip-tls-verify", self.insecure_skip_tls_verify)
            .flag("--plain-http", self.plain_http)
            .option("--post-renderer", self.post_renderer.as_ref())
            .flag("--skip-crds", self.skip_crds)
            .flag("--skip-schema-validation", self.skip_schema_validation)
            .flag("--take-ownership", self.take_ownership)
            .flag("--create-namespace", self.create_namespace)
    }
}

/// Those that decide how a change is made.
#[derive(Params)]
#[params(exclusive("timeout", "wait_timeout"))]
pub struct Manner {
    /// Wait until the release's objects are ready, or gone.
    wait: bool,
    /// With `wait`, wait for its jobs too.
    wait_for_jobs: bool,
    /// How long `helm` may take, such as `10m`.
    timeout: Option<String>,
    /// The same, only with `wait`.
    wait_timeout: Option<String>,
    /// Roll back if it fails.
    atomic: bool,
    /// Delete the objects that a failed upgrade has made.
    cleanup_on_fail: bool,
    /// Run none of the chart's hooks.
    disable_hook: bool,
    /// Upgrade even if nothing differs, and replace the objects.
    pub force: bool,
    /// With Helm 4, take fields that another manager owns.
    force_conflicts: bool,
    /// With Helm 4, whether the server applies the objects.
    server_side: Option<ServerSide>,
    /// How many revisions to keep.
    history_max: Option<u32>,
    /// Install under the name of a release that was removed and is still in the history.
    pub replace: bool,
    /// On removal, forget the release's history.
    #[param(default = "true")]
    pub purge: bool,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum ServerSide {
    Auto,
    True,
    False,
}

impl Manner {
    /// Those that an uninstall takes too.
    pub fn add_common_to(&self, command: Command) -> Command {
        let limit = self.timeout.as_ref().or(self.wait_timeout.as_ref().filter(|_| self.wait));
        let with_unit = |limit: &String| {
            if limit.parse::<u64>().is_ok() { format!("{limit}s") } else { limit.clone() }
        };
        command
            .flag("--wait", self.wait)
            .option("--timeout", limit.map(with_unit))
            .flag("--no-hooks", self.disable_hook)
    }

    pub fn add_to(&self, command: Command, is_helm_3: bool) -> Result<Command> {
        self.check(is_helm_3).map_err(Failure::new)?;
        let server_side =
            if self.force && !is_helm_3 { Some(ServerSide::False) } else { self.server_side };
        let server_side = server_side.filter(|choice| *choice != ServerSide::Auto);
        Ok((self.add_common_to(command))
            .flag("--wait-for-jobs", self.wait && self.wait_for_jobs)
            .flag(if is_helm_3 { "--atomic" } else { "--rollback-on-failure" }, self.atomic)
            .flag(if is_helm_3 { "--force" } else { "--force-replace" }, self.force)
            .flag("--cleanup-on-fail", self.cleanup_on_fail)
            .flag("--force-conflicts", self.force_conflicts)
            .args(server_side.map(|choice| format!("--server-side={choice}")))
            .option("--history-max", self.history_max))
    }

    fn check(&self, is_helm_3: bool) -> Result<(), &'static str> {
        let asks_the_server = self.force_conflicts || self.server_side.is_some();
        match () {
            () if asks_the_server && is_helm_3 => {
                Err("`server_side` and `force_conflicts` need Helm 4")
            }
            () if asks_the_server && self.force => {
                Err("`force` goes with neither `server_side` nor `force_conflicts`")
            }
            () if self.replace && (self.cleanup_on_fail || self.history_max.is_some()) => {
                Err("`replace` goes with neither `cleanup_on_fail` nor `history_max`")
            }
            () => Ok(()),
        }
    }
}
