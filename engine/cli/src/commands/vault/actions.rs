//! The vault commands and their flags.

use super::STANDARD;
use crate::arguments::VaultArgs;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Write a new encrypted file in your editor
    Create {
        #[command(flatten)]
        on: Target,
        /// Open the editor even without a terminal
        #[arg(long)]
        skip_tty_check: bool,
    },
    /// Change encrypted files in your editor
    Edit(Target),
    /// Print encrypted files
    View(Target),
    /// Encrypt files, or standard input
    Encrypt(Conversion),
    /// Decrypt files, or standard input
    Decrypt(Conversion),
    /// Encrypt files with another password
    Rekey {
        #[command(flatten)]
        on: Target,
        /// The new password, as LABEL@SOURCE
        #[arg(long, value_name = "ID", conflicts_with = "new_vault_password_file")]
        new_vault_id: Option<String>,
        /// A file or script that gives the new password
        #[arg(long, value_name = "FILE")]
        new_vault_password_file: Option<String>,
    },
    /// Print texts as encrypted values to paste into YAML
    #[command(name = "encrypt_string", alias = "encrypt-string")]
    EncryptString(Texts),
}

#[derive(clap::Args)]
pub struct Target {
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<String>,
    #[command(flatten)]
    pub keys: Keys,
}

#[derive(clap::Args)]
pub struct Conversion {
    #[arg(value_name = "FILE", default_value = STANDARD)]
    pub files: Vec<String>,
    /// Write to this file, or to standard output for `-`
    #[arg(long, value_name = "FILE")]
    pub output: Option<String>,
    #[command(flatten)]
    pub keys: Keys,
}

#[derive(clap::Args)]
pub struct Texts {
    /// With none, or with `-`, standard input is read
    #[arg(value_name = "TEXT")]
    pub texts: Vec<String>,
    /// The variable's name, once for each text
    #[arg(short, long)]
    pub name: Vec<String>,
    /// The name for the text from standard input
    #[arg(long, value_name = "NAME")]
    pub stdin_name: Option<String>,
    /// Ask for the text
    #[arg(short, long)]
    pub prompt: bool,
    /// Show the text as it is typed
    #[arg(long)]
    pub show_input: bool,
    /// Write to this file
    #[arg(long, value_name = "FILE", default_value = STANDARD)]
    pub output: String,
    #[command(flatten)]
    pub keys: Keys,
}

#[derive(clap::Args)]
pub struct Keys {
    /// The label of the password to encrypt with
    #[arg(long, value_name = "LABEL")]
    pub encrypt_vault_id: Option<String>,
    #[command(flatten)]
    pub vault: VaultArgs,
}
