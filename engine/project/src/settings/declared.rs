//! Every setting that converge honours, declared once.

use std::path::PathBuf;

use converge_lang::{Result, Value};

use super::GalaxyServer;
use super::kinds::{DuplicateKeys, SortOrder};
use super::kinds::{
    Gathering, GroupNames, HashBehaviour, Mismatch, ResultFormat, Setting, Written,
};

/// One setting, for loading, the `config` lookup and the reference page.
pub struct Declaration {
    /// The name that the `config` lookup takes.
    pub name: &'static str,
    /// `section.key` and environment variables, with spaces between. Later ones win.
    pub sources: &'static str,
    pub default: Option<&'static str>,
    pub help: &'static str,
    pub(super) set: fn(&mut Settings, &Written) -> Result<()>,
    pub(super) get: fn(&Settings) -> Value,
}

macro_rules! settings {
    ($(
        #[doc = $help:literal]
        $field:ident: $type:ty $(= $default:literal)?, $name:ident, $sources:literal;
    )+) => {
        /// What `ansible.cfg`, the environment and `converge.yaml` say. Paths are absolute.
        #[derive(Clone)]
        pub struct Settings {
            /// The `ansible.cfg` that was read.
            pub config_file: Option<PathBuf>,
            /// The playbook that `converge.yaml` names.
            pub playbook: Option<PathBuf>,
            /// The keys and variables that are set and change no result, for `lint` to mention.
            pub without_effect: Vec<String>,
            /// What `converge.yaml` tells `verify` not to count.
            pub accepted: Vec<super::Accepted>,
            /// The servers of `galaxy_server_list`, in order, or else `galaxy_server`.
            pub galaxy_servers: Vec<GalaxyServer>,
            /// The variables to give the `sops` program.
            pub sops_environment: Vec<(String, String)>,
            /// The options of the lookups that read HashiCorp Vault.
            pub hashi_vault: converge_lang::Map,
            /// `--flush-cache`, which no setting stands for.
            pub flush_cache: bool,
            /// Where each setting that is not at its default came from, by name.
            pub(super) origins: Vec<(&'static str, String)>,
            $(#[doc = $help] pub $field: $type,)+
        }

        impl Settings {
            pub(super) fn blank() -> Self {
                Self {
                    config_file: None,
                    playbook: None,
                    accepted: Vec::new(),
                    without_effect: Vec::new(),
                    galaxy_servers: Vec::new(),
                    sops_environment: Vec::new(),
                    hashi_vault: Default::default(),
                    origins: Vec::new(),
                    flush_cache: false,
                    $($field: Default::default(),)+
                }
            }
        }

        pub const DECLARATIONS: &[Declaration] = &[$(Declaration {
            name: stringify!($name),
            sources: $sources,
            default: [$(Some($default),)? None][0],
            help: $help.trim_ascii(),
            set: |settings, written| {
                settings.$field = Setting::parse(written)?;
                Ok(())
            },
            get: |settings| settings.$field.to_value(),
        },)+];
    };
}

settings! {
    /// The folder that the defaults written `$ANSIBLE_HOME` are under.
    home: PathBuf = "~/.ansible", ANSIBLE_HOME, "defaults.home ANSIBLE_HOME";
    /// Inventory sources, with commas between.
    inventory: Vec<String>, DEFAULT_HOST_LIST, "defaults.inventory ANSIBLE_INVENTORY";
    /// Folders of roles, with colons between.
    roles_path: Vec<PathBuf> = "$ANSIBLE_HOME/roles:/usr/share/ansible/roles:/etc/ansible/roles",
        DEFAULT_ROLES_PATH, "defaults.roles_path ANSIBLE_ROLES_PATH";
    /// Folders that hold `ansible_collections`, with colons between.
    collections_path: Vec<PathBuf> = "$ANSIBLE_HOME/collections:/usr/share/ansible/collections",
        COLLECTIONS_PATHS, "defaults.collections_paths defaults.collections_path \
        ANSIBLE_COLLECTIONS_PATHS ANSIBLE_COLLECTIONS_PATH";
    /// Also use the collections that came with an installed Ansible.
    collections_scan_sys_path: bool = "true", COLLECTIONS_SCAN_SYS_PATH,
        "defaults.collections_scan_sys_path ANSIBLE_COLLECTIONS_SCAN_SYS_PATH";
    /// Folders of your own modules, with colons between.
    library: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/modules:/usr/share/ansible/plugins/modules",
        DEFAULT_MODULE_PATH, "defaults.library ANSIBLE_LIBRARY";
    /// Folders of the `module_utils` that your own modules import.
    module_utils: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/module_utils:/usr/share/ansible/plugins/module_utils",
        DEFAULT_MODULE_UTILS_PATH, "defaults.module_utils ANSIBLE_MODULE_UTILS";
    /// Folders of your own filters.
    filter_plugins: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/filter:/usr/share/ansible/plugins/filter",
        DEFAULT_FILTER_PLUGIN_PATH, "defaults.filter_plugins ANSIBLE_FILTER_PLUGINS";
    /// Folders of your own vars plugins.
    vars_plugins: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/vars:/usr/share/ansible/plugins/vars",
        DEFAULT_VARS_PLUGIN_PATH, "defaults.vars_plugins ANSIBLE_VARS_PLUGINS";
    /// Folders of your own tests.
    test_plugins: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/test:/usr/share/ansible/plugins/test",
        DEFAULT_TEST_PLUGIN_PATH, "defaults.test_plugins ANSIBLE_TEST_PLUGINS";
    /// Folders of your own lookups.
    lookup_plugins: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/lookup:/usr/share/ansible/plugins/lookup",
        DEFAULT_LOOKUP_PLUGIN_PATH, "defaults.lookup_plugins ANSIBLE_LOOKUP_PLUGINS";
    /// Folders of your own inventory plugins.
    inventory_plugin_path: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/inventory:/usr/share/ansible/plugins/inventory",
        DEFAULT_INVENTORY_PLUGIN_PATH, "defaults.inventory_plugins ANSIBLE_INVENTORY_PLUGINS";
    /// Folders of your own action plugins.
    action_plugins: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/action:/usr/share/ansible/plugins/action",
        DEFAULT_ACTION_PLUGIN_PATH, "defaults.action_plugins ANSIBLE_ACTION_PLUGINS";
    /// Folders of your own callback plugins.
    callback_plugins: Vec<PathBuf> = "$ANSIBLE_HOME/plugins/callback:/usr/share/ansible/plugins/callback",
        DEFAULT_CALLBACK_PLUGIN_PATH, "defaults.callback_plugins ANSIBLE_CALLBACK_PLUGINS";
    /// Give ad hoc commands the callback plugins too.
    bin_ansible_callbacks: bool = "false", DEFAULT_LOAD_CALLBACK_PLUGINS,
        "defaults.bin_ansible_callbacks ANSIBLE_LOAD_CALLBACK_PLUGINS";
    /// Callback plugins to run, with commas between.
    callbacks_enabled: Vec<String>, CALLBACKS_ENABLED,
        "defaults.callback_whitelist defaults.callbacks_enabled ANSIBLE_CALLBACKS_ENABLED";
    /// The hosts' Python, for modules that are not native.
    interpreter_python: String = "auto", INTERPRETER_PYTHON,
        "defaults.interpreter_python ANSIBLE_PYTHON_INTERPRETER";
    /// The controller's Python that has ansible-core. By default that of `ansible-doc`, or `python3`.
    python: Option<PathBuf>, CONVERGE_PYTHON, "CONVERGE_PYTHON";
    /// Native modules to run with Python instead, with commas between.
    python_modules: Vec<String>, CONVERGE_PYTHON_MODULES, "CONVERGE_PYTHON_MODULES";

    /// Refuse every module and plugin that needs Python.
    native_only: bool = "false", CONVERGE_NATIVE_ONLY, "CONVERGE_NATIVE_ONLY";
    /// Send hosts the helper, a small program that reads and writes for converge. Without it, their shell does.
    helper: bool = "true", CONVERGE_HELPER, "CONVERGE_HELPER";
    /// Where commands without a playbook look for `group_vars`, `host_vars` and roles.
    playbook_dir: Option<PathBuf>, PLAYBOOK_DIR, "defaults.playbook_dir ANSIBLE_PLAYBOOK_DIR";

    /// How many hosts work at once.
    forks: Option<usize>, DEFAULT_FORKS, "defaults.forks ANSIBLE_FORKS";
    /// The connection for hosts that name none.
    transport: String = "ssh", DEFAULT_TRANSPORT, "defaults.transport ANSIBLE_TRANSPORT";
    /// The account to log in as.
    remote_user: Option<String>, DEFAULT_REMOTE_USER, "defaults.remote_user ANSIBLE_REMOTE_USER";
    /// The SSH port.
    remote_port: Option<u16>, DEFAULT_REMOTE_PORT, "defaults.remote_port ANSIBLE_REMOTE_PORT";
    /// The key to log in with.
    private_key_file: Option<PathBuf>, DEFAULT_PRIVATE_KEY_FILE,
        "defaults.private_key_file ANSIBLE_PRIVATE_KEY_FILE";
    /// Seconds to wait for a connection.
    timeout: u64 = "10", DEFAULT_TIMEOUT,
        "defaults.timeout ssh_connection.timeout ANSIBLE_TIMEOUT ANSIBLE_SSH_TIMEOUT";
    /// Refuse hosts whose key is unknown or has changed.
    host_key_checking: bool = "true", HOST_KEY_CHECKING,
        "defaults.host_key_checking ssh_connection.host_key_checking \
        ANSIBLE_HOST_KEY_CHECKING ANSIBLE_SSH_HOST_KEY_CHECKING";
    /// SSH options, as `ssh` takes them.
    ssh_args: Option<String>, ssh_args, "ssh_connection.ssh_args ANSIBLE_SSH_ARGS";
    /// More SSH options, unless a host sets `ansible_ssh_common_args`.
    ssh_common_args: Option<String>, ssh_common_args,
        "ssh_connection.ssh_common_args ANSIBLE_SSH_COMMON_ARGS";
    /// More SSH options, unless a host sets `ansible_ssh_extra_args`.
    ssh_extra_args: Option<String>, ssh_extra_args,
        "ssh_connection.ssh_extra_args ANSIBLE_SSH_EXTRA_ARGS";
    /// How many more times to try a connection that failed.
    ssh_retries: u32 = "0", reconnection_retries,
        "connection.retries ssh_connection.retries ANSIBLE_SSH_RETRIES";
    /// An `ssh` program to use in place of converge's own client.
    ssh_executable: Option<String>, ssh_executable,
        "ssh_connection.ssh_executable ANSIBLE_SSH_EXECUTABLE";
    /// A PKCS#11 library with the key to log in with. The password is then its PIN.
    pkcs11_provider: Option<String>, pkcs11_provider,
        "ssh_connection.pkcs11_provider ANSIBLE_PKCS11_PROVIDER";
    /// The content of a key to log in with.
    private_key: Option<String>, private_key, "ANSIBLE_PRIVATE_KEY";
    /// The passphrase of the key.
    private_key_passphrase: Option<String>, private_key_passphrase, "ANSIBLE_PRIVATE_KEY_PASSPHRASE";
    /// Ask for the login password.
    ask_pass: bool = "false", DEFAULT_ASK_PASS, "defaults.ask_pass ANSIBLE_ASK_PASS";
    /// A file or script that gives the login password.
    connection_password_file: Option<PathBuf>, CONNECTION_PASSWORD_FILE,
        "defaults.connection_password_file ANSIBLE_CONNECTION_PASSWORD_FILE";
    /// The shell of `shell` tasks.
    executable: Option<String>, DEFAULT_EXECUTABLE, "defaults.executable ANSIBLE_EXECUTABLE";
    /// The folder on hosts for the results of `async` jobs.
    async_dir: Option<String>, ASYNC_DIR, "defaults.async_dir ANSIBLE_ASYNC_DIR";

    /// Run tasks as `become_user`.
    r#become: bool = "false", DEFAULT_BECOME, "privilege_escalation.become ANSIBLE_BECOME";
    /// The account to become.
    become_user: String = "root", DEFAULT_BECOME_USER,
        "privilege_escalation.become_user ANSIBLE_BECOME_USER";
    /// How to become it.
    become_method: String = "sudo", DEFAULT_BECOME_METHOD,
        "privilege_escalation.become_method ANSIBLE_BECOME_METHOD";
    /// The method's flags.
    become_flags: Option<String>, DEFAULT_BECOME_FLAGS,
        "privilege_escalation.become_flags ANSIBLE_BECOME_FLAGS";
    /// The method's program.
    become_exe: Option<String>, DEFAULT_BECOME_EXE,
        "privilege_escalation.become_exe ANSIBLE_BECOME_EXE";
    /// Ask for the method's password.
    become_ask_pass: bool = "false", DEFAULT_BECOME_ASK_PASS,
        "privilege_escalation.become_ask_pass ANSIBLE_BECOME_ASK_PASS";
    /// The method's password.
    become_password: Option<String>, become_pass, "ANSIBLE_BECOME_PASS";
    /// A file or script that gives the method's password.
    become_password_file: Option<PathBuf>, BECOME_PASSWORD_FILE,
        "defaults.become_password_file ANSIBLE_BECOME_PASSWORD_FILE";

    /// When plays gather facts: `implicit`, `explicit` or `smart`.
    gathering: Gathering = "implicit", DEFAULT_GATHERING, "defaults.gathering ANSIBLE_GATHERING";
    /// Where facts are kept: `memory` or `jsonfile`.
    fact_caching: String = "memory", CACHE_PLUGIN, "defaults.fact_caching ANSIBLE_CACHE_PLUGIN";
    /// The folder of the `jsonfile` cache.
    fact_caching_connection: Option<PathBuf>, CACHE_PLUGIN_CONNECTION,
        "defaults.fact_caching_connection ANSIBLE_CACHE_PLUGIN_CONNECTION";
    /// Seconds until cached facts expire, or 0 for never.
    fact_caching_timeout: u64 = "86400", CACHE_PLUGIN_TIMEOUT,
        "defaults.fact_caching_timeout ANSIBLE_CACHE_PLUGIN_TIMEOUT";
    /// What the cache's file names start with.
    fact_caching_prefix: String, CACHE_PLUGIN_PREFIX,
        "defaults.fact_caching_prefix ANSIBLE_CACHE_PLUGIN_PREFIX";
    /// Also give each fact as a variable, such as `ansible_hostname`.
    inject_facts_as_vars: bool = "true", INJECT_FACTS_AS_VARS,
        "defaults.inject_facts_as_vars ANSIBLE_INJECT_FACT_VARS";
    /// Whether a mapping of higher precedence does `replace` or `merge` with a lower one.
    hash_behaviour: HashBehaviour = "replace", DEFAULT_HASH_BEHAVIOUR,
        "defaults.hash_behaviour ANSIBLE_HASH_BEHAVIOUR";
    /// Hide a role's variables from the rest of the play. Unless it is set, only included roles do.
    private_role_vars: Option<bool>, DEFAULT_PRIVATE_ROLE_VARS,
        "defaults.private_role_vars ANSIBLE_PRIVATE_ROLE_VARS";
    /// The text of the variable `ansible_managed` in templates.
    ansible_managed: String = "Ansible managed", DEFAULT_MANAGED_STR, "defaults.ansible_managed";

    /// The strategy of plays that name none.
    strategy: String = "linear", DEFAULT_STRATEGY, "defaults.strategy ANSIBLE_STRATEGY";
    /// Run notified handlers on hosts that failed.
    force_handlers: bool = "false", DEFAULT_FORCE_HANDLERS,
        "defaults.force_handlers ANSIBLE_FORCE_HANDLERS";
    /// Stop every host when one fails.
    any_errors_fatal: bool = "false", ANY_ERRORS_FATAL,
        "defaults.any_errors_fatal ANSIBLE_ANY_ERRORS_FATAL";
    /// Fail, rather than warn, when a task notifies a handler that does not exist.
    error_on_missing_handler: bool = "true", ERROR_ON_MISSING_HANDLER,
        "defaults.error_on_missing_handler ANSIBLE_ERROR_ON_MISSING_HANDLER";
    /// Seconds that a task may take, or 0 for no limit.
    task_timeout: u64 = "0", TASK_TIMEOUT, "defaults.task_timeout ANSIBLE_TASK_TIMEOUT";
    /// Seconds between looks at an `async` task.
    poll_interval: u64 = "15", DEFAULT_POLL_INTERVAL,
        "defaults.poll_interval ANSIBLE_POLL_INTERVAL";
    /// Run only tasks with these tags.
    tags_run: Vec<String>, TAGS_RUN, "tags.run ANSIBLE_RUN_TAGS";
    /// Skip tasks with these tags.
    tags_skip: Vec<String>, TAGS_SKIP, "tags.skip ANSIBLE_SKIP_TAGS";
    /// The module of ad hoc commands that name none.
    module_name: String = "command", DEFAULT_MODULE_NAME, "defaults.module_name";

    /// Hide every task's arguments and results.
    no_log: bool = "false", DEFAULT_NO_LOG, "defaults.no_log ANSIBLE_NO_LOG";
    /// Keep Python modules from logging their arguments on the host.
    no_target_syslog: bool = "false", DEFAULT_NO_TARGET_SYSLOG, "defaults.no_target_syslog ANSIBLE_NO_TARGET_SYSLOG";
    /// Show diffs without `--diff`.
    diff_always: bool = "false", DIFF_ALWAYS, "diff.always ANSIBLE_DIFF_ALWAYS";
    /// Unchanged lines around each change in a diff.
    diff_context: usize = "3", DIFF_CONTEXT, "diff.context ANSIBLE_DIFF_CONTEXT";
    /// Show tasks that changed nothing.
    display_ok_hosts: bool = "true", display_ok_hosts,
        "defaults.display_ok_hosts ANSIBLE_DISPLAY_OK_HOSTS";
    /// Show skipped tasks.
    display_skipped_hosts: bool = "true", DISPLAY_SKIPPED_HOSTS,
        "defaults.display_skipped_hosts ANSIBLE_DISPLAY_SKIPPED_HOSTS";
    /// Show results as `json` or `yaml`.
    result_format: ResultFormat = "json", result_format,
        "defaults.callback_result_format ANSIBLE_CALLBACK_RESULT_FORMAT";
    /// The callback plugin that prints a run.
    stdout_callback: String = "default", DEFAULT_STDOUT_CALLBACK,
        "defaults.stdout_callback ANSIBLE_STDOUT_CALLBACK";
    /// Print what `set_stats` has gathered, after the recap.
    show_custom_stats: bool = "false", SHOW_CUSTOM_STATS,
        "defaults.show_custom_stats ANSIBLE_SHOW_CUSTOM_STATS";
    /// How far the `json` callback indents, or 0 for one line.
    json_indent: usize = "4", json_indent, "defaults.json_indent ANSIBLE_JSON_INDENT";
    /// How many tasks `profile_tasks` lists, or `all`.
    profile_limit: String = "20", output_limit,
        "callback_profile_tasks.task_output_limit PROFILE_TASKS_TASK_OUTPUT_LIMIT";
    /// Their order: `descending`, `ascending` or `none`.
    profile_order: SortOrder = "descending", sort_order,
        "callback_profile_tasks.sort_order PROFILE_TASKS_SORT_ORDER";
    /// How it writes the time.
    profile_time_format: String = "%A %d %B %Y  %H:%M:%S %z", datetime_format,
        "callback_profile_tasks.datetime_format PROFILE_TASKS_DATETIME_FORMAT";
    /// Have `profile_tasks` print no time under each task.
    profile_tasks_summary_only: bool = "false", summary_only,
        "callback_profile_tasks.summary_only PROFILE_TASKS_SUMMARY_ONLY";
    /// The same for `profile_roles`.
    profile_roles_summary_only: bool = "false", roles_summary_only,
        "callback_profile_roles.summary_only PROFILE_ROLES_SUMMARY_ONLY";
    /// A file that each run's lines are added to, with the time and the user.
    log_path: Option<PathBuf>, DEFAULT_LOG_PATH, "defaults.log_path ANSIBLE_LOG_PATH";
    /// Write the hosts that failed to `PLAYBOOK.retry`, for `--limit @FILE`.
    retry_files_enabled: bool = "false", RETRY_FILES_ENABLED,
        "defaults.retry_files_enabled ANSIBLE_RETRY_FILES_ENABLED";
    /// The folder for that file, if not the playbook's.
    retry_files_save_path: Option<PathBuf>, RETRY_FILES_SAVE_PATH,
        "defaults.retry_files_save_path ANSIBLE_RETRY_FILES_SAVE_PATH";
    /// What a key that a mapping has twice gives: `warn`, `error` or `ignore`.
    duplicate_dict_key: DuplicateKeys = "warn", DUPLICATE_YAML_DICT_KEY,
        "defaults.duplicate_dict_key ANSIBLE_DUPLICATE_YAML_DICT_KEY";
    /// Give each result an `invocation` with the arguments that its task wrote.
    inject_invocation: bool = "false", INJECT_INVOCATION,
        "defaults.inject_invocation ANSIBLE_INJECT_INVOCATION";
    /// Let `constructed` and its kin use extra variables.
    inventory_use_extra_vars: bool = "false", use_extra_vars,
        "inventory_plugins.use_extra_vars ANSIBLE_INVENTORY_USE_EXTRA_VARS";
    /// Call the become method even if the login is that account already.
    become_allow_same_user: bool = "false", BECOME_ALLOW_SAME_USER,
        "privilege_escalation.become_allow_same_user ANSIBLE_BECOME_ALLOW_SAME_USER";
    /// The folder that `sudo` starts in.
    sudo_chdir: Option<String>, sudo_chdir, "sudo_become_plugin.chdir ANSIBLE_SUDO_CHDIR";
    /// Use colour even without a terminal.
    force_color: bool = "false", ANSIBLE_FORCE_COLOR, "defaults.force_color ANSIBLE_FORCE_COLOR";
    /// Use no colour. `NO_COLOR` does the same.
    nocolor: bool = "false", ANSIBLE_NOCOLOR, "defaults.nocolor ANSIBLE_NOCOLOR";
    /// The number of `-v` flags to assume.
    verbosity: u8 = "0", DEFAULT_VERBOSITY, "defaults.verbosity ANSIBLE_VERBOSITY";
    /// Warn about forms that Ansible is dropping.
    deprecation_warnings: bool = "true", DEPRECATION_WARNINGS,
        "defaults.deprecation_warnings ANSIBLE_DEPRECATION_WARNINGS";
    /// Take conditions that are empty or no booleans with `--strict` too, as only deprecated.
    allow_broken_conditionals: bool = "false", ALLOW_BROKEN_CONDITIONALS,
        "defaults.allow_broken_conditionals ANSIBLE_ALLOW_BROKEN_CONDITIONALS";
    /// The modules that gather facts, with commas between. `smart` is `setup`, or a router's own.
    facts_modules: Vec<String> = "smart", FACTS_MODULES,
        "defaults.facts_modules ANSIBLE_FACTS_MODULES";

    /// A file or script that gives the vault password.
    vault_password_file: Option<PathBuf>, DEFAULT_VAULT_PASSWORD_FILE,
        "defaults.vault_password_file ANSIBLE_VAULT_PASSWORD_FILE";
    /// Vault ids, as `--vault-id` takes them, with commas between.
    vault_identity_list: Vec<String>, DEFAULT_VAULT_IDENTITY_LIST,
        "defaults.vault_identity_list ANSIBLE_VAULT_IDENTITY_LIST";
    /// The label of passwords that have none.
    vault_identity: String = "default", DEFAULT_VAULT_IDENTITY,
        "defaults.vault_identity ANSIBLE_VAULT_IDENTITY";
    /// The label of the password to encrypt with.
    vault_encrypt_identity: Option<String>, DEFAULT_VAULT_ENCRYPT_IDENTITY,
        "defaults.vault_encrypt_identity ANSIBLE_VAULT_ENCRYPT_IDENTITY";
    /// Try only the passwords that have the vault id of the encrypted data.
    vault_id_match: bool = "false", DEFAULT_VAULT_ID_MATCH,
        "defaults.vault_id_match ANSIBLE_VAULT_ID_MATCH";
    /// Ask for the vault password.
    ask_vault_pass: bool = "false", DEFAULT_ASK_VAULT_PASS,
        "defaults.ask_vault_pass ANSIBLE_ASK_VAULT_PASS";
    /// The editor of `converge vault edit`.
    editor: String = "vi", EDITOR, "defaults.editor EDITOR ANSIBLE_EDITOR";
    /// The program that decrypts SOPS files.
    sops_binary: String = "sops", sops_binary, "community.sops.binary ANSIBLE_SOPS_BINARY";
    /// The vars plugins to run. `host_group_vars` and `community.sops.sops` need no Python.
    vars_plugins_enabled: Vec<String> = "host_group_vars", VARIABLE_PLUGINS_ENABLED,
        "defaults.vars_plugins_enabled ANSIBLE_VARS_ENABLED";

    /// The inventory formats to try, in order.
    inventory_plugins: Vec<String> = "host_list, script, auto, yaml, ini, toml", INVENTORY_ENABLED,
        "inventory.enable_plugins ANSIBLE_INVENTORY_ENABLED";
    /// Endings of the files to pass over in an inventory folder.
    inventory_ignore_extensions: Vec<String> =
        ".pyc, .pyo, .swp, .bak, ~, .rpm, .md, .txt, .rst, .orig, .cfg, .retry",
        INVENTORY_IGNORE_EXTS,
        "defaults.inventory_ignore_extensions inventory.ignore_extensions ANSIBLE_INVENTORY_IGNORE";
    /// Regular expressions for the names to pass over in an inventory folder.
    inventory_ignore_patterns: Vec<String>, INVENTORY_IGNORE_PATTERNS,
        "defaults.inventory_ignore_patterns inventory.ignore_patterns \
        ANSIBLE_INVENTORY_IGNORE_REGEX";
    /// Fail, rather than warn, when an inventory source is missing.
    inventory_any_unparsed_is_failed: bool = "false", INVENTORY_ANY_UNPARSED_IS_FAILED,
        "inventory.any_unparsed_is_failed ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED";
    /// Fail when no inventory source was read.
    inventory_unparsed_is_failed: bool = "false", INVENTORY_UNPARSED_IS_FAILED,
        "inventory.unparsed_is_failed ANSIBLE_INVENTORY_UNPARSED_FAILED";
    /// Warn when no inventory source was read.
    inventory_unparsed_warning: bool = "true", INVENTORY_UNPARSED_WARNING,
        "inventory.inventory_unparsed_warning ANSIBLE_INVENTORY_UNPARSED_WARNING";
    /// Have `converge inventory` behave as with `--export`.
    inventory_export: bool = "false", INVENTORY_EXPORT, "inventory.export ANSIBLE_INVENTORY_EXPORT";
    /// What a pattern that matches nothing gives: `warning`, `error` or `ignore`.
    host_pattern_mismatch: Mismatch = "warning", HOST_PATTERN_MISMATCH,
        "inventory.host_pattern_mismatch ANSIBLE_HOST_PATTERN_MISMATCH";
    /// Turn odd characters in group names into `_`: `always` or `silently`; `never` or `ignore`.
    force_valid_group_names: GroupNames = "never", TRANSFORM_INVALID_GROUP_CHARS,
        "defaults.force_valid_group_names ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS";

    /// The Galaxy server, when `server_list` names none.
    galaxy_server: String = "https://galaxy.ansible.com", GALAXY_SERVER,
        "galaxy.server ANSIBLE_GALAXY_SERVER";
    /// Names of `[galaxy_server.NAME]` sections, each with `url` and perhaps `token`.
    galaxy_server_list: Vec<String>, GALAXY_SERVER_LIST,
        "galaxy.server_list ANSIBLE_GALAXY_SERVER_LIST";
    /// Accept any certificate from a Galaxy server.
    galaxy_ignore_certs: bool = "false", GALAXY_IGNORE_CERTS,
        "galaxy.ignore_certs ANSIBLE_GALAXY_IGNORE";
    /// Seconds to wait for a Galaxy server.
    galaxy_server_timeout: u64 = "60", GALAXY_SERVER_TIMEOUT,
        "galaxy.server_timeout ANSIBLE_GALAXY_SERVER_TIMEOUT";
    /// With `ignore`, a collection is installed whatever its `requires_ansible` says.
    collections_on_ansible_version_mismatch: Mismatch = "warning", COLLECTIONS_ON_ANSIBLE_VERSION_MISMATCH,
        "defaults.collections_on_ansible_version_mismatch ANSIBLE_COLLECTIONS_ON_ANSIBLE_VERSION_MISMATCH";
}
