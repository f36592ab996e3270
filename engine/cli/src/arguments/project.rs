//! The flags that decide what is loaded.

use clap::{ArgAction, Args};
use converge_project::secrets::VaultOptions;

use crate::supplied::Supplied;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Inventory and variables")]
pub(crate) struct ProjectArgs {
    /// An inventory file, folder or script, or hosts with a comma [default: inventory/hosts.yaml]
    #[arg(short, long, alias = "inventory-file", value_name = "SOURCE")]
    pub inventory: Vec<String>,
    /// Leave out the hosts that do not match
    #[arg(short, long, value_name = "PATTERN")]
    pub limit: Option<String>,
    /// Variables that outrank all others: `a=1 b=2`, YAML or JSON, or `@FILE`
    #[arg(short, long, value_name = "VARS", allow_hyphen_values = true)]
    pub extra_vars: Vec<String>,
    /// Forget the cached facts of the hosts
    #[arg(long)]
    pub flush_cache: bool,
    /// Refuse what ansible-core 2.21 refuses, instead of warning [env: CONVERGE_STRICT=1]
    #[arg(long)]
    pub strict: bool,
    /// Run these native modules with Python instead
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub python_modules: Vec<String>,
    /// Refuse every module and plugin that needs Python
    #[arg(long, conflicts_with = "python_modules")]
    pub native_only: bool,
    /// Send hosts no helper, and work through their shell alone
    #[arg(long)]
    pub no_helper: bool,
    /// Say more: results, then connections (-vv), round trips (-vvv) and each request (-vvvv)
    #[arg(short, long, action = ArgAction::Count)]
    pub verbose: u8,
    #[command(flatten)]
    pub vault: VaultArgs,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Vault")]
pub(crate) struct VaultArgs {
    /// A vault password: a file, a script or `prompt`, optionally behind `LABEL@`
    #[arg(long, value_name = "ID")]
    pub vault_id: Vec<String>,
    /// A file or script that gives a vault password
    #[arg(long, alias = "vault-pass-file", value_name = "FILE")]
    pub vault_password_file: Vec<String>,
    /// Ask for the vault password
    #[arg(short = 'J', long, alias = "ask-vault-pass")]
    pub ask_vault_password: bool,
}

impl VaultArgs {
    pub fn options(&self, supplied: &Supplied) -> VaultOptions {
        VaultOptions {
            ids: self.vault_id.clone(),
            password_files: self.vault_password_file.clone(),
            ask: self.ask_vault_password,
            supplied: supplied.vault_password(),
        }
    }
}
