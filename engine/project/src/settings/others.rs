//! Ansible's other settings: those that change no result here, and those that are refused.

/// Keys, by section, that tune parts of Ansible that converge lacks, or only how output looks.
pub const HARMLESS_KEYS: &[(&str, &str)] = &[
    ("community.sops", "handle_unencrypted_files register_values_as_secrets vars_cache vars_stage"),
    ("connection", "pipelining ssh_agent ssh_agent_executable ssh_agent_key_lifetime"),
    (
        "defaults",
        "action_warnings admin_users \
         allow_embedded_templates allow_unsafe_lookups allow_world_readable_tmpfiles \
         become_plugins cache_plugins callback_format_pretty \
         callback_result_indentation callback_result_yaml_line_width \
         check_mode_markers cliconf_plugins \
         command_warnings common_remote_group \
         connection_plugins cow_selection cow_whitelist cowpath cowsay_enabled_stencils debug \
         devel_warning display_args_to_stdout display_failed_stderr display_included_hosts \
         display_traceback doc_fragment_plugins docsite_root_url \
         error_on_undefined_vars fact_path gather_subset gather_timeout \
         httpapi_plugins internal_poll_interval \
         invalid_task_attribute_failed jinja2_native keep_remote_files \
         local_tmp localhost_warning log_filter log_verbosity \
         max_diff_size merge_multiple_cli_tags module_compression module_ignore_exts \
         module_strict_utf8_response netconf_plugins network_group_modules \
         nocows null_representation old_plugin_cache_clear pager pipelining \
         python_module_rlimit_nofile remote_tmp \
         run_vars_plugins scp_if_ssh show_per_host_start \
         show_task_path_on_failure strategy_plugins string_conversion_action su \
         syslog_facility system_tmpdirs system_warnings target_log_info \
         task_debugger_ignore_errors terminal_plugins use_persistent_connections \
         validate_action_group_metadata verbose_to_stderr \
         win_async_startup_timeout worker_session_isolation",
    ),
    ("doas_become_plugin", "allow_pipelining localized_prompts"),
    (
        "galaxy",
        "cache_dir collection_skeleton collection_skeleton_ignore collections_path_warning \
         disable_gpg_verify display_progress ignore_signature_status_codes \
         required_valid_signature_count role_skeleton role_skeleton_ignore token_path",
    ),
    ("inventory", "cache cache_connection cache_plugin cache_prefix cache_timeout"),
    ("inventory_plugin_script", "always_show_stderr"),
    ("jinja2", "dont_type_filters"),
    ("privilege_escalation", "agnostic_become_prompt"),
    ("selinux", "libvirt_lxc_noseclabel special_context_filesystems"),
    (
        "ssh_connection",
        "control_path control_path_dir password_mechanism pipelining scp_executable \
         scp_extra_args scp_if_ssh sftp_batch_mode sftp_executable sftp_extra_args \
         sshpass_prompt transfer_method usetty verbosity",
    ),
    ("su_become_plugin", "localized_prompts"),
    ("vars_host_group_vars", "stage"),
];

/// The keys of `[hashi_vault_collection]`.
pub const HASHI_VAULT_OPTIONS: &str = "auth_method aws_iam_server_id azure_client_id \
    azure_resource azure_tenant_id ca_cert cert_auth_private_key cert_auth_public_key mount_point \
    namespace proxies retries retry_action role_id timeout token_file token_path token_validate url";

/// Sections, by how their names start, in which every key is harmless.
pub const HARMLESS_SECTIONS: &[&str] =
    &["colors", "callback_", "netconf_connection", "paramiko_connection", "persistent_connection"];

/// Harmless environment variables, without their `ANSIBLE_`.
pub const HARMLESS_VARIABLES: &str = "\
    ACTION_WARNINGS ADMIN_USERS AGNOSTIC_BECOME_PROMPT \
    ALLOW_EMBEDDED_TEMPLATES BECOME_PLUGINS CACHE_PLUGINS \
    CALLBACK_FORMAT_PRETTY CALLBACK_RESULT_INDENTATION CALLBACK_YAML_LINE_WIDTH \
    CHECK_MODE_MARKERS CLICONF_PLUGINS \
    COMMON_REMOTE_GROUP CONNECTION_PATH CONNECTION_PLUGINS COW_ACCEPTLIST COW_PATH COW_SELECTION \
    DEBUG DEVEL_WARNING DISPLAY_ARGS_TO_STDOUT DISPLAY_FAILED_STDERR DISPLAY_INCLUDED_HOSTS \
    DISPLAY_TRACEBACK DOC_FRAGMENT_PLUGINS ERROR_ON_UNDEFINED_VARS \
    GALAXY_CACHE_DIR GALAXY_COLLECTIONS_PATH_WARNING GALAXY_COLLECTION_SKELETON \
    GALAXY_COLLECTION_SKELETON_IGNORE GALAXY_DISABLE_GPG_VERIFY GALAXY_DISPLAY_PROGRESS \
    GALAXY_IGNORE_SIGNATURE_STATUS_CODES GALAXY_REQUIRED_VALID_SIGNATURE_COUNT \
    GALAXY_ROLE_SKELETON GALAXY_ROLE_SKELETON_IGNORE GALAXY_TOKEN_PATH HTTPAPI_PLUGINS \
    INVALID_TASK_ATTRIBUTE_FAILED \
    INVENTORY_PLUGIN_SCRIPT_STDERR JINJA2_NATIVE KEEP_REMOTE_FILES LIBVIRT_LXC_NOSECLABEL \
    LOCALHOST_WARNING LOCAL_TEMP LOG_FILTER LOG_VERBOSITY \
    MAX_DIFF_SIZE MODULE_IGNORE_EXTS MODULE_STRICT_UTF8_RESPONSE \
    NETCONF_PLUGINS NETCONF_SSH_CONFIG NETWORK_GROUP_MODULES NOCOWS NO_TARGET_SYSLOG \
    NULL_REPRESENTATION OLD_PLUGIN_CACHE_CLEAR PAGER PIPELINING \
    PYTHON_MODULE_RLIMIT_NOFILE REMOTE_TEMP REMOTE_TMP \
    RUN_VARS_PLUGINS SCP_EXECUTABLE SCP_EXTRA_ARGS SELINUX_SPECIAL_FS SFTP_BATCH_MODE \
    SFTP_EXECUTABLE SFTP_EXTRA_ARGS SHELL_ALLOW_WORLD_READABLE_TEMP \
    SHOW_PER_HOST_START SHOW_TASK_PATH_ON_FAILURE SSHPASS_PROMPT SSH_AGENT SSH_AGENT_EXECUTABLE \
    SSH_AGENT_KEY_LIFETIME SSH_CONTROL_PATH SSH_CONTROL_PATH_DIR SSH_PASSWORD_MECHANISM \
    SSH_PIPELINING SSH_TRANSFER_METHOD SSH_USETTY SSH_VERBOSITY STRATEGY_PLUGINS \
    STRING_TYPE_FILTERS SU SYSLOG_FACILITY SYSTEM_TMPDIRS SYSTEM_WARNINGS TARGET_LOG_INFO \
    TASK_DEBUGGER_IGNORE_ERRORS TERMINAL_PLUGINS USE_PERSISTENT_CONNECTIONS \
    VALIDATE_ACTION_GROUP_METADATA VARS_PLUGINS VARS_PLUGIN_STAGE \
    VERBOSE_TO_STDERR WIN_ASYNC_STARTUP_TIMEOUT";

/// As [`HARMLESS_VARIABLES`], by how their names start.
pub const HARMLESS_VARIABLE_PREFIXES: &[&str] = &["COLOR_", "PERSISTENT_", "WORKER_"];

/// Settings that converge cannot vary, each with the values that say what it does anyway.
pub const FIXED: &[(&str, &str)] = &[
    ("defaults.enable_task_debugger ANSIBLE_ENABLE_TASK_DEBUGGER", "false"),
    (
        "defaults.jinja2_extensions ANSIBLE_JINJA2_EXTENSIONS",
        "jinja2.ext.do jinja2.ext.loopcontrols",
    ),
    ("defaults.module_args ANSIBLE_MODULE_ARGS", ""),
    ("defaults.playbook_vars_root ANSIBLE_PLAYBOOK_VARS_ROOT", "top"),
    ("defaults.plugin_filters_cfg", ""),
    ("defaults.precedence ANSIBLE_PRECEDENCE", ""),
    ("defaults.vault_encrypt_salt ANSIBLE_VAULT_ENCRYPT_SALT", ""),
    ("defaults.yaml_valid_extensions ANSIBLE_YAML_FILENAME_EXT", ".yml .yaml .json"),
    ("galaxy.gpg_keyring ANSIBLE_GALAXY_GPG_KEYRING", ""),
    (
        "inventory_plugin_yaml.yaml_valid_extensions ANSIBLE_INVENTORY_PLUGIN_EXTS",
        ".yml .yaml .json",
    ),
    ("community.sops.valid_extensions", ".sops.yml .sops.yaml .sops.json"),
    ("community.sops.config_path ANSIBLE_SOPS_CONFIG_PATH", ""),
    ("community.sops.enable_local_keyservice ANSIBLE_SOPS_ENABLE_LOCAL_KEYSERVICE", "true"),
    ("community.sops.keyservice ANSIBLE_SOPS_KEYSERVICE", ""),
    ("sudo_become_plugin.executable ANSIBLE_SUDO_EXE", "sudo"),
    ("su_become_plugin.executable ANSIBLE_SU_EXE", "su"),
    ("doas_become_plugin.executable ANSIBLE_DOAS_EXE", "doas"),
    ("sudo_become_plugin.flags su_become_plugin.flags doas_become_plugin.flags", ""),
    ("ANSIBLE_SUDO_FLAGS ANSIBLE_SU_FLAGS ANSIBLE_DOAS_FLAGS", ""),
    ("sudo_become_plugin.password su_become_plugin.password doas_become_plugin.password", ""),
    ("ANSIBLE_SUDO_PASS ANSIBLE_SU_PASS ANSIBLE_DOAS_PASS", ""),
    ("sudo_become_plugin.user su_become_plugin.user doas_become_plugin.user", "root"),
    ("ANSIBLE_SUDO_USER ANSIBLE_SU_USER ANSIBLE_DOAS_USER", "root"),
];

/// Options of `[community.sops]` (or `ANSIBLE_SOPS_*`), and the variable that tells `sops` each.
pub const SOPS_OPTIONS: &[(&str, &str)] = &[
    ("age_key", "SOPS_AGE_KEY"),
    ("age_key_cmd", "SOPS_AGE_KEY_CMD"),
    ("age_keyfile", "SOPS_AGE_KEY_FILE"),
    ("age_ssh_private_key_cmd", "SOPS_AGE_SSH_PRIVATE_KEY_CMD"),
    ("age_ssh_private_keyfile", "SOPS_AGE_SSH_PRIVATE_KEY_FILE"),
    ("aws_access_key_id", "AWS_ACCESS_KEY_ID"),
    ("aws_profile", "AWS_PROFILE"),
    ("aws_secret_access_key", "AWS_SECRET_ACCESS_KEY"),
    ("aws_session_token", "AWS_SESSION_TOKEN"),
    ("gcp_kms_client_type", "SOPS_GCP_KMS_CLIENT_TYPE"),
    ("gcp_oauth_access_token", "GOOGLE_OAUTH_ACCESS_TOKEN"),
];

/// Whether a `section.key` or an environment variable is harmless.
pub(super) fn is_harmless(source: &str) -> bool {
    let has = |words: &str, word| words.split_whitespace().any(|known| known == word);
    if let Some(name) = source.strip_prefix("ANSIBLE_") {
        return has(HARMLESS_VARIABLES, name)
            || HARMLESS_VARIABLE_PREFIXES.iter().any(|start| name.starts_with(start));
    }
    source.rsplit_once('.').is_some_and(|(section, key)| {
        HARMLESS_SECTIONS.iter().any(|start| section.starts_with(start))
            || HARMLESS_KEYS.iter().any(|(known, keys)| *known == section && has(keys, key))
    })
}
