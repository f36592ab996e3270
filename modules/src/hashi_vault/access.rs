//! Where Vault is and how to log in: the options of every module and lookup.

use crate::prelude::*;

#[derive(Params, Clone)]
pub struct Access {
    /// The server's address. The default is `VAULT_ADDR`.
    pub(super) url: Option<String>,
    /// The namespace. The default is `VAULT_NAMESPACE`.
    pub(super) namespace: Option<String>,
    /// How to log in. `aws_iam`, `azure` and `gcp` need the Python collection.
    #[param(default = "token")]
    pub(super) auth_method: Method,
    /// Where that method is mounted, if not under its own name.
    pub(super) mount_point: Option<String>,
    /// The token. The default is `VAULT_TOKEN`, then the content of `token_file`.
    #[param(secret)]
    pub(super) token: Option<String>,
    /// The folder of `token_file`. The default is the home folder.
    pub(super) token_path: Option<String>,
    /// The file that holds the token.
    #[param(default = ".vault-token")]
    pub(super) token_file: String,
    /// Ask Vault whether the token is valid before using it.
    pub(super) token_validate: bool,
    /// AppRole's role id, or the role's name for `jwt` and `cert`.
    pub(super) role_id: Option<String>,
    /// AppRole's secret id.
    #[param(secret)]
    pub(super) secret_id: Option<String>,
    /// The signed token for `jwt`.
    #[param(secret)]
    pub(super) jwt: Option<String>,
    /// The user for `userpass` and `ldap`.
    pub(super) username: Option<String>,
    /// That user's password.
    #[param(secret)]
    pub(super) password: Option<String>,
    /// A PEM file with the certificate for `cert`.
    pub(super) cert_auth_public_key: Option<String>,
    /// A PEM file with that certificate's key.
    pub(super) cert_auth_private_key: Option<String>,
    /// A PEM file with the only certificates to trust. The default is `VAULT_CACERT`.
    #[param(alias = "cacert")]
    pub(super) ca_cert: Option<String>,
    /// Check the server's certificate. It is checked unless `VAULT_SKIP_VERIFY` is true.
    pub(super) validate_certs: Option<bool>,
    /// A proxy's URL, or a mapping of `http` and `https` to one. The default is the environment's.
    pub(super) proxies: Option<Value>,
    /// For how many seconds the server may be silent.
    #[param(default = "30")]
    pub(super) timeout: u32,
    /// How often to try again after no answer or the status 412, 500, 502 or 503. Or a mapping of
    /// `total`, `backoff_factor` and `status_forcelist`.
    pub(super) retries: Option<Value>,
    /// Whether to warn of each retry.
    #[param(default = "warn")]
    pub(super) retry_action: RetryAction,
    /// The logins of AWS, Azure and Google need the Python collection.
    #[param(refused, alias = "aws_access_key_id")]
    _aws_access_key: Option<String>,
    /// The logins of AWS, Azure and Google need the Python collection.
    #[param(refused, alias = "aws_secret_access_key", secret)]
    _aws_secret_key: Option<String>,
    /// The logins of AWS, Azure and Google need the Python collection.
    #[param(refused, secret)]
    _aws_security_token: Option<String>,
    /// The logins of AWS, Azure and Google need the Python collection.
    #[param(refused, alias = "boto_profile")]
    _aws_profile: Option<String>,
    /// The logins of AWS, Azure and Google need the Python collection.
    #[param(refused)]
    _aws_iam_server_id: Option<String>,
    /// The logins of AWS, Azure and Google need the Python collection.
    #[param(refused)]
    _region: Option<String>,
    /// The logins of AWS, Azure and Google need the Python collection.
    #[param(refused)]
    _azure_client_id: Option<String>,
    /// The logins of AWS, Azure and Google need the Python collection.
    #[param(refused, secret)]
    _azure_client_secret: Option<String>,
    /// The logins of AWS, Azure and Google need the Python collection.
    #[param(refused)]
    _azure_tenant_id: Option<String>,
    /// The logins of AWS, Azure and Google need the Python collection.
    #[param(refused)]
    _azure_resource: Option<String>,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
pub(super) enum Method {
    Token,
    Approle,
    Jwt,
    Userpass,
    Ldap,
    Cert,
    None,
    AwsIam,
    Azure,
    Gcp,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
pub(super) enum RetryAction {
    Ignore,
    Warn,
}

impl Access {
    /// Whether converge can log in this way by itself.
    pub fn is_native(&self) -> bool {
        !matches!(self.auth_method, Method::AwsIam | Method::Azure | Method::Gcp)
    }
}
