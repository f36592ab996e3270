//! Every ssh_config keyword, and what converge does about it.

use super::Result;
use super::directives::{Directives, unquoted};

const HONOURED: &str = "AddressFamily BatchMode CertificateFile Ciphers ConnectionAttempts ConnectTimeout \
    ForwardAgent GlobalKnownHostsFile GSSAPIAuthentication HostbasedAuthentication \
    HashKnownHosts HostKeyAlgorithms HostKeyAlias Hostname \
    IdentitiesOnly IdentityAgent IdentityFile IgnoreUnknown KbdInteractiveAuthentication KexAlgorithms \
    MACs NoHostAuthenticationForLocalhost PasswordAuthentication Port PreferredAuthentications \
    ProxyCommand ProxyJump PubkeyAcceptedAlgorithms PubkeyAuthentication SendEnv ServerAliveCountMax \
    ServerAliveInterval SetEnv StrictHostKeyChecking User UserKnownHostsFile";

const OLD_NAMES: [(&str, &str); 2] = [
    ("ChallengeResponseAuthentication", "KbdInteractiveAuthentication"),
    ("PubkeyAcceptedKeyTypes", "PubkeyAcceptedAlgorithms"),
];

/// These concern speed, terminals, or the details of logins that are left to `ssh`.
const HARMLESS: &str = "AddKeysToAgent CanonicalDomains CanonicalizeFallbackLocal \
    CanonicalizeMaxDots CanonicalizePermittedCNAMEs CASignatureAlgorithms ChannelTimeout CheckHostIP Cipher \
    ClearAllForwardings Compression CompressionLevel ControlMaster ControlPath ControlPersist \
    EnableEscapeCommandline EnableSSHKeysign EscapeChar ExitOnForwardFailure FingerprintHash ForwardX11 \
    ForwardX11Timeout ForwardX11Trusted GatewayPorts GSSAPIClientIdentity \
    GSSAPIDelegateCredentials GSSAPIKexAlgorithms GSSAPIKeyExchange GSSAPIRenewalForcesRekey \
    GSSAPIServerIdentity GSSAPITrustDns HostbasedAcceptedAlgorithms \
    HostbasedKeyTypes IPQoS KbdInteractiveDevices LogLevel LogVerbose NumberOfPasswordPrompts \
    ObscureKeystrokeTiming PermitLocalCommand PermitRemoteOpen Protocol RekeyLimit RequestTTY \
    RequiredRSASize RSAAuthentication SecurityKeyProvider StreamLocalBindMask StreamLocalBindUnlink \
    SyslogFacility Tag TCPKeepAlive TunnelDevice UpdateHostKeys UseKeychain UseRoaming VersionAddendum \
    VisualHostKey WarnWeakCrypto XAuthLocation";

/// A user's ssh_config has these for interactive use, so there they only warn.
const EXTRAS: &str = "DynamicForward ForkAfterAuthentication LocalCommand LocalForward \
    RemoteCommand RemoteForward SessionType StdinNull Tunnel";

/// Going on without these could fail, or reach or trust the wrong host.
const ESSENTIAL: &str = "BindAddress BindInterface CanonicalizeHostname KnownHostsCommand \
    PKCS11Provider ProxyUseFdpass RefuseConnection RevokedHostKeys VerifyHostKeyDNS";

/// Where a keyword was written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Arguments,
    ConfigFile,
    /// The output of `ssh -G`, which lists whatever that version of `ssh` knows.
    Listing,
}

/// Adds a keyword that is honoured, passes over one that is harmless, and leaves any other to `ssh`.
pub(super) fn add(
    keyword: &str,
    value: &str,
    origin: Origin,
    given: &mut Directives,
) -> Result<()> {
    if value.is_empty() {
        return Err(format!("the SSH option {keyword} has no value"));
    }
    let among = |list: &'static str| {
        list.split_whitespace().find(|name| name.eq_ignore_ascii_case(keyword))
    };
    let renamed = OLD_NAMES.iter().find_map(|(old, new)| among(old).and(Some(*new)));
    if let Some(name) = renamed.or_else(|| among(HONOURED)) {
        given.add(name, value);
        return Ok(());
    }
    let is_off =
        ["no", "false", "none", "default"].contains(&&*unquoted(value).to_ascii_lowercase());
    let problem = match among(EXTRAS).or_else(|| among(ESSENTIAL)) {
        Some(_) if is_off => return Ok(()),
        Some("CanonicalizeHostname") if origin == Origin::Listing => return Ok(()),
        Some(name) => format!("converge's own client lacks the SSH option {name}"),
        None if among(HARMLESS).is_some() || origin == Origin::Listing => return Ok(()),
        None if is_ignored(keyword, given) => return Ok(()),
        None => format!("converge does not know the SSH option {keyword}"),
    };
    if origin == Origin::Arguments || among(ESSENTIAL).is_some() {
        given.obstacle.get_or_insert(problem);
    } else {
        given.passed_over.push(format!("{problem}, and goes on without it"));
    }
    Ok(())
}

fn is_ignored(keyword: &str, given: &Directives) -> bool {
    let patterns = given.text("IgnoreUnknown").unwrap_or_default().to_ascii_lowercase();
    crate::ssh::pattern::list_matches(patterns.split(','), &keyword.to_ascii_lowercase())
}
