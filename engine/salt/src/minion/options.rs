//! The settings as templates see them, in `opts` and through `config.get`.

use std::sync::LazyLock;

use converge_lang::{Map, Value, map, yaml};

use super::Minion;
use crate::data;

/// The settings of a master that a host's own code may read. Others may hold the master's secrets.
const SHARED: [&str; 4] = ["saltenv", "pillarenv", "state_top", "failhard"];

/// Those of a minion's defaults that trees read.
static DEFAULTS: LazyLock<Map> = LazyLock::new(|| {
    let text = "{__cli: salt-call, __role: minion, file_client: local, master: salt, master_type: str, \
        master_port: 4506, user: root, root_dir: /, conf_file: /etc/salt/minion, config_dir: /etc/salt, \
        pki_dir: /etc/salt/pki/minion, cachedir: /var/cache/salt/minion, sock_dir: /var/run/salt/minion, \
        extension_modules: /var/cache/salt/minion/extmods, log_file: /var/log/salt/minion, \
        log_level: warning, default_include: minion.d/*.conf, hash_type: sha256, renderer: jinja|yaml, \
        transport: zeromq, interface: 0.0.0.0, ipv6: false, saltenv: null, pillarenv: null, \
        state_top: top.sls, state_output: full, state_verbose: true, failhard: false, mine_interval: 60, \
        fileserver_backend: [roots], pillar_source_merging_strategy: smart, pillar_merge_lists: false, \
        top_file_merging_strategy: merge, file_roots: {base: [/srv/salt, /srv/spm/salt]}, \
        pillar_roots: {base: [/srv/pillar, /srv/spm/pillar]}}";
    data::flattened(&yaml::parse_data(text).unwrap_or_default())
});

impl Minion {
    pub fn options(&self) -> Value {
        let mut options = DEFAULTS.clone();
        let is_shown = |name: &Value| !self.is_untrusted || SHARED.contains(&&*name.to_string());
        options.extend(
            self.salt.settings.values.clone().into_iter().filter(|(name, _)| is_shown(name)),
        );
        options.extend(map! {
            "id" => &self.id, "test" => self.is_test, "file_client" => "local",
            "grains" => self.grains.clone(), "pillar" => self.pillar.clone(),
        });
        options.into()
    }
}
