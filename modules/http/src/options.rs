//! The parameters of every module that speaks HTTP.

use std::time::Duration;

use converge_contract::HostPath;
use converge_derive::Params;
use converge_lang::Map;

#[derive(Params, Clone)]
pub struct HttpOptions {
    /// The user for Basic or Digest authentication.
    #[param(alias = "user", alias = "username")]
    pub url_username: Option<String>,
    /// That user's password.
    #[param(alias = "password", secret)]
    pub url_password: Option<String>,
    /// Send the user and password at once, without waiting to be asked.
    pub force_basic_auth: bool,
    /// Check the server's certificate against those that the host trusts.
    #[param(default = "true")]
    pub validate_certs: bool,
    /// A PEM file on the host with the certificate to log in with, and perhaps its key.
    pub client_cert: Option<HostPath>,
    /// A PEM file on the host with that certificate's key.
    pub client_key: Option<HostPath>,
    /// The `User-Agent` header.
    #[param(default = "ansible-httpget")]
    pub http_agent: String,
    /// More headers.
    pub headers: Map,
    /// Headers that are not sent on after a redirect.
    pub unredirected_headers: Vec<String>,
    /// Unpack a response that is encoded with gzip.
    #[param(default = "true")]
    pub decompress: bool,
    /// Obey `http_proxy`, `https_proxy` and `no_proxy` in the host's environment.
    #[param(default = "true")]
    pub use_proxy: bool,
    /// Look for a user and password in the host's `~/.netrc`.
    #[param(default = "true")]
    pub use_netrc: bool,
    /// For how many seconds the server may be silent: 30 for `uri`, otherwise 10.
    pub timeout: Option<u32>,
    /// Only the ciphers of TLS 1.3, and the forward-secret AEAD ones of TLS 1.2, are ever offered.
    #[param(ignored)]
    _ciphers: Vec<String>,
    /// Kerberos is not built in.
    #[param(refused)]
    _use_gssapi: bool,
}

impl Default for HttpOptions {
    fn default() -> Self {
        Self {
            url_username: None,
            url_password: None,
            force_basic_auth: false,
            validate_certs: true,
            client_cert: None,
            client_key: None,
            http_agent: "ansible-httpget".to_owned(),
            headers: Map::new(),
            unredirected_headers: Vec::new(),
            decompress: true,
            use_proxy: true,
            use_netrc: true,
            timeout: None,
            _ciphers: Vec::new(),
            _use_gssapi: false,
        }
    }
}

impl HttpOptions {
    #[must_use]
    pub fn validate_certs(self, validate_certs: bool) -> Self {
        Self { validate_certs, ..self }
    }

    pub(super) fn patience(&self) -> Duration {
        Duration::from_secs(self.timeout.unwrap_or(10).into())
    }
}
