//! Basic and Digest authentication, and where the user and password come from.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use converge_contract::{HostPath, Result};
use converge_host::read::{Algorithm, Attempt, Content};
use converge_lang::{shell, utf8};
use url::{Position, Url};

use super::message::percent_decoded;
use super::redirects::is_same_server;
use super::{Client, Response};

pub struct Credentials {
    user: String,
    password: String,
    /// They are never sent to another server, wherever a redirect leads.
    server: Url,
    /// Whether they are sent before the server asks.
    pub are_volunteered: bool,
}

impl Credentials {
    /// From the parameters, else from the URL, which loses them, else from `.netrc`.
    pub async fn find(client: &Client<'_>, url: &mut Url) -> Result<Option<Self>> {
        let options = client.options;
        let in_url = Self::in_url(url);
        _ = (url.set_username(""), url.set_password(None));
        let given = options.url_username.as_deref().filter(|user| !user.is_empty());
        let password = options.url_password.as_deref().unwrap_or_default();
        if let Some(found) = given.map(|user| Self::new(user, password, url)).or(in_url) {
            return Ok(Some(Self { are_volunteered: options.force_basic_auth, ..found }));
        }
        let has_header = options
            .headers
            .keys()
            .any(|name| name.to_string().eq_ignore_ascii_case("authorization"));
        if !options.use_netrc || has_header {
            return Ok(None);
        }
        let path = client.host.variable("NETRC").await?.unwrap_or_else(|| "~/.netrc".into());
        let query = Attempt(Content(HostPath::expand(client.host, &path).await?.0));
        let netrc = client.host.read(query).await?.ok().flatten().unwrap_or_default();
        let entry = in_netrc(&utf8::decode(&netrc), url.host_str().unwrap_or_default());
        Ok(entry.map(|(user, password)| Self::new(&user, &password, url)))
    }

    pub fn in_url(url: &Url) -> Option<Self> {
        let password = percent_decoded(url.password().unwrap_or_default());
        let user = Some(percent_decoded(url.username())).filter(|user| !user.is_empty())?;
        Some(Self::new(&user, &password, url))
    }

    fn new(user: &str, password: &str, url: &Url) -> Self {
        let server = url.clone();
        Self { user: user.into(), password: password.into(), server, are_volunteered: true }
    }

    pub fn are_for(&self, url: &Url) -> bool {
        is_same_server(&self.server, url)
    }

    pub fn basic(&self) -> String {
        basic_login(&self.user, &self.password)
    }

    /// The `Authorization` header that a 401 asks for.
    pub fn answer(&self, response: &Response, method: &str, url: &Url) -> Option<String> {
        let challenges =
            || response.all("www-authenticate").filter(|_| response.status == Some(401));
        let target = &url[Position::BeforePath..Position::AfterQuery];
        let digest = challenges().find_map(|challenge| {
            let nonce = converge_host::random_token().ok()?;
            self.digest(challenge.strip_prefix("Digest ")?, method, target, &nonce)
        });
        let wants_basic = challenges().any(|challenge| challenge.to_lowercase().contains("basic"));
        digest.or_else(|| wants_basic.then(|| self.basic()))
    }

    /// As RFC 7616 has it.
    fn digest(
        &self,
        challenge: &str,
        method: &str,
        target: &str,
        own_nonce: &str,
    ) -> Option<String> {
        let get = |name| parameter(challenge, name);
        let (realm, nonce, name) =
            (get("realm")?, get("nonce")?, get("algorithm").unwrap_or("MD5"));
        let algorithm = match name.to_uppercase().as_str() {
            "MD5" => Algorithm::Md5,
            "SHA-256" => Algorithm::Sha256,
            _ => return None,
        };
        let hash =
            |parts: &[&str]| converge_host::digest(algorithm, &mut parts.join(":").as_bytes()).ok();
        let (who, what) = (hash(&[&self.user, realm, &self.password])?, hash(&[method, target])?);
        let (proof, quality) = match get("qop") {
            Some(_) => (
                hash(&[&who, nonce, "00000001", own_nonce, "auth", &what])?,
                format!(", qop=auth, nc=00000001, cnonce=\"{own_nonce}\""),
            ),
            None => (hash(&[&who, nonce, &what])?, String::new()),
        };
        let opaque = get("opaque").map(|text| format!(", opaque=\"{text}\"")).unwrap_or_default();
        Some(format!(
            "Digest username=\"{}\", realm=\"{realm}\", nonce=\"{nonce}\", uri=\"{target}\", \
             response=\"{proof}\", algorithm={name}{opaque}{quality}",
            self.user
        ))
    }
}

/// As the value of an `Authorization` header.
pub fn basic_login(user: &str, password: &str) -> String {
    format!("Basic {}", STANDARD.encode(format!("{user}:{password}")))
}

/// The URL as it was written, but with stars for its user and password. For results and messages.
pub fn masked(url: &str) -> String {
    let Some((scheme, login, rest)) = split_at_login(url) else { return url.to_owned() };
    let has_password = login.split_once(':').is_some_and(|(_, password)| !password.is_empty());
    format!("{scheme}://{}@{rest}", if has_password { "****:****" } else { "****" })
}

/// The URL as it was written, but without its user and password.
pub fn without_login(url: &str) -> String {
    split_at_login(url).map_or(url.to_owned(), |(scheme, _, rest)| format!("{scheme}://{rest}"))
}

/// It goes by the text, since a URL that cannot be parsed is quoted too.
fn split_at_login(url: &str) -> Option<(&str, &str, &str)> {
    let (scheme, rest) = url.split_once("://")?;
    let at = rest.split(['/', '?', '#']).next()?.rfind('@')?;
    Some((scheme, &rest[..at], &rest[at + 1..]))
}

fn parameter<'a>(challenge: &'a str, name: &str) -> Option<&'a str> {
    let value = challenge.split_once(&format!("{name}="))?.1;
    value.strip_prefix('"').map_or(value.split(',').next(), |quoted| quoted.split('"').next())
}

fn in_netrc(text: &str, server: &str) -> Option<(String, String)> {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let plain = |line: &str| line.split_whitespace().map(String::from).collect();
    let words: Vec<_> = lines.flat_map(|l| shell::split(l).unwrap_or_else(|_| plain(l))).collect();
    let entries = || words.chunk_by(|_, next| next != "machine" && next != "default");
    let value =
        |entry: &[String], key| entry.iter().skip_while(|word| *word != key).nth(1).cloned();
    let own = entries().find(|entry| value(entry, "machine").as_deref() == Some(server));
    let entry = own.or_else(|| entries().find(|entry| entry.starts_with(&["default".into()])))?;
    Some((value(entry, "login")?, value(entry, "password")?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digest_is_that_of_rfc_2617() {
        let credentials =
            Credentials::new("Mufasa", "Circle Of Life", &"http://a.test".parse().unwrap());
        let challenge = r#"realm="testrealm@host.com", qop="auth,auth-int", nonce="dcd98b7102dd2f0e8b11d0f600bfb0c093""#;
        let header = credentials.digest(challenge, "GET", "/dir/index.html", "0a4f113b").unwrap();
        assert_eq!(parameter(&header, "response"), Some("6629fae49393a05397450978507c4ef1"));
    }

    #[test]
    fn only_the_login_of_a_url_is_hidden() {
        assert_eq!(masked("http://a:b@c@[bad/d@e"), "http://****:****@[bad/d@e");
        assert_eq!(without_login("http://a:b@c:80"), "http://c:80");
        for url in ["http://a/b:c@d", "http://a?b@c", "file:///a@b", "a@b.zip"] {
            assert_eq!([masked(url), without_login(url)], [url; 2]);
        }
    }

    #[test]
    fn a_machine_comes_before_the_default() {
        let netrc = "default login d password e\nmachine a\n  login b\n  password \"c c\"\n";
        assert_eq!(in_netrc(netrc, "a"), Some(("b".into(), "c c".into())));
        assert_eq!(in_netrc(netrc, "z"), Some(("d".into(), "e".into())));
    }
}
