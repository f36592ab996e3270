//! TLS on the controller, trusting what the host trusts.

use std::sync::Arc;

use converge_contract::{Failure, Result};
use converge_host::Command;
use converge_host::read::{Content, Probe};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use tokio::sync::OnceCell;

use super::Client;

/// Prints the file or folder `$1`, or else what OpenSSL would trust.
const TRUSTED: &str = r#"show() { if [ -d "$1" ]; then cat "$1"/*; else cat "$1"; fi; }
[ -z "$1" ] || { show "$1"; exit; }
[ -z "$SSL_CERT_DIR" ] || show "$SSL_CERT_DIR"
for bundle in "$SSL_CERT_FILE" /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt \
    /etc/ssl/ca-bundle.pem /etc/ssl/cert.pem; do
    [ ! -f "$bundle" ] || exec cat "$bundle"
done"#;

/// Clients that share one read the certificates once, and resume each other's sessions. They must
/// have the same host and options.
#[derive(Clone, Default)]
pub struct TlsCache(pub(super) Arc<OnceCell<Arc<ClientConfig>>>);

pub async fn configuration(client: &Client<'_>) -> Result<Arc<ClientConfig>> {
    let options = client.options;
    let trusted = Probe(Command::script(TRUSTED).arg(client.ca_path.unwrap_or_default()));
    let certificate = options.client_cert.as_ref().filter(|path| !path.is_empty());
    let key = certificate.and(options.client_key.as_ref()).or(certificate);
    let [certificate, key] =
        [certificate, key].map(|path| path.map(|path| Content(path.0.clone())));
    let (trusted, certificate, key) =
        client.host.read((options.validate_certs.then_some(trusted), certificate, key)).await?;
    let verifier = Verifier(trusted.map(|output| Trust::new(&output.stdout)).transpose()?);
    let builder = ClientConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .map_err(|error| Failure::new(error.to_string()))?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    let Some(certificate) = certificate else { return Ok(builder.with_no_client_auth().into()) };
    let unusable =
        |why: String| Failure::new(format!("cannot use `client_cert` and its key: {why}"));
    let key = PrivateKeyDer::from_pem_slice(&key.flatten().unwrap_or_default())
        .map_err(|error| unusable(error.to_string()))?;
    let chain = certificates(&certificate.unwrap_or_default());
    builder.with_client_auth_cert(chain, key).map(Arc::new).map_err(|e| unusable(e.to_string()))
}

fn certificates(pem: &[u8]) -> Vec<CertificateDer<'static>> {
    CertificateDer::pem_slice_iter(pem).flatten().collect()
}

#[derive(Debug)]
struct Trust {
    chains: Arc<WebPkiServerVerifier>,
    certificates: Vec<CertificateDer<'static>>,
}

impl Trust {
    fn new(pem: &[u8]) -> Result<Self> {
        let (certificates, mut roots) = (certificates(pem), RootCertStore::empty());
        roots.add_parsable_certificates(certificates.iter().cloned());
        let builder = WebPkiServerVerifier::builder_with_provider(roots.into(), provider());
        let chains = builder.build().map_err(|_| {
            Failure::new("the host has no certificates to trust: install `ca-certificates` there, or check `ca_path`")
        })?;
        Ok(Self { chains, certificates })
    }
}

/// `None` is `validate_certs: false`.
#[derive(Debug)]
struct Verifier(Option<Trust>);

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer,
        issuers: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let Some(trust) = &self.0 else { return Ok(ServerCertVerified::assertion()) };
        match trust.chains.verify_server_cert(own, issuers, name, ocsp, now) {
            // `openssl req -x509` marks a self-signed certificate as an authority, which webpki
            // refuses from a server, after checking its dates. Trusting that very one is enough.
            Err(error) if is_authority(&error) && trust.certificates.contains(own) => {
                verify_server_name(&own.try_into()?, name).map(|()| ServerCertVerified::assertion())
            }
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let Some(trust) = &self.0 else { return Ok(HandshakeSignatureValid::assertion()) };
        trust.chains.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let Some(trust) = &self.0 else { return Ok(HandshakeSignatureValid::assertion()) };
        trust.chains.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        provider().signature_verification_algorithms.supported_schemes()
    }
}

fn is_authority(error: &Error) -> bool {
    error.to_string().contains("CaUsedAsEndEntity")
}

#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but SSH uses it already")]
fn provider() -> Arc<CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}
