//! Which redirects are followed, and what a request takes along.
//!
//! A user and password [stay with their server](is_same_server), and no credential goes from
//! https to http. The rest differs between callers, and is a [`Policy`].

use converge_derive::Choice;
use url::Url;

use super::Request;

pub(super) const MOST_REDIRECTS: usize = 10;
const CREDENTIALS: [&str; 2] = ["Authorization", "Cookie"];

/// Ansible's `follow_redirects`.
#[derive(Choice, Clone, Copy)]
pub enum Redirects {
    #[choice("all", "yes")]
    All,
    #[choice("none", "no")]
    None,
    Safe,
    Urllib2,
}

#[derive(Clone, Copy)]
pub enum Policy {
    /// The caller's `Authorization` and `Cookie` headers stay with the first server too.
    Private(Redirects),
    /// They go to any server unless `unredirected_headers` names them, as Ansible's modules promise.
    Open(Redirects),
    /// All of the request is secret, and any server may stand in for the first. So only a redirect
    /// that repeats the request is followed, and none that leaves TLS.
    Cluster,
}

/// A step up to TLS keeps the server, whatever the port.
pub(super) fn is_same_server(first: &Url, next: &Url) -> bool {
    first.origin() == next.origin() || (first.host() == next.host() && leaves_tls(next, first))
}

fn leaves_tls(from: &Url, to: &Url) -> bool {
    from.scheme() == "https" && to.scheme() == "http"
}

impl Policy {
    /// The request to send to `to`, if this redirect is followed.
    pub(super) fn next(self, sent: &Request, status: u16, from: &Url, to: &Url) -> Option<Request> {
        let is_repeated = matches!(status, 307 | 308);
        let is_followed = match self {
            Self::Private(redirects) | Self::Open(redirects) => redirects.allow(sent, status),
            Self::Cluster => is_repeated && !leaves_tls(from, to),
        };
        if !is_followed || !["http", "https"].contains(&to.scheme()) {
            return None;
        }
        let mut next = Request { url: to.to_string(), ..sent.clone() };
        if leaves_tls(from, to) || (matches!(self, Self::Private(_)) && !is_same_server(from, to)) {
            for name in &CREDENTIALS {
                next.remove(name);
            }
        }
        if !is_repeated {
            next.body = None;
            for name in &["Content-Type", "Content-Length"] {
                next.remove(name);
            }
            if next.method == "POST" || (next.method != "HEAD" && status != 301) {
                next.method = "GET".into();
            }
        }
        Some(next)
    }
}

impl Redirects {
    fn allow(self, request: &Request, status: u16) -> bool {
        let is_safe = ["GET", "HEAD"].contains(&request.method.as_str());
        match (self, status) {
            (Self::None, _) => false,
            (Self::Urllib2, 301..=303) => is_safe || request.method == "POST",
            (_, 301..=303 | 307 | 308) => is_safe || matches!(self, Self::All),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the credentials go along under each policy, or `None` if nothing does.
    fn carried(status: u16, from: &str, to: &str) -> [Option<bool>; 3] {
        let mut sent = Request::get(from);
        sent.set("authorization", "secret");
        sent.set("Cookie", "secret");
        [Policy::Private(Redirects::All), Policy::Open(Redirects::All), Policy::Cluster].map(|it| {
            let next = it.next(&sent, status, &from.parse().unwrap(), &to.parse().unwrap())?;
            Some(!next.headers.is_empty())
        })
    }

    #[test]
    fn credentials_go_as_far_as_the_policy_says() {
        let (kept, dropped) = (Some(true), Some(false));
        assert_eq!(carried(307, "https://a", "https://a:443/b"), [kept, kept, kept]);
        assert_eq!(carried(307, "http://a:80", "https://a:8443"), [kept, kept, kept]);
        assert_eq!(carried(307, "https://a", "https://a:8443"), [dropped, kept, kept]);
        assert_eq!(carried(307, "http://a", "https://b"), [dropped, kept, kept]);
        assert_eq!(carried(307, "https://a", "http://a:443"), [dropped, dropped, None]);
        assert_eq!(carried(302, "https://a", "https://a/b"), [kept, kept, None]);
        assert_eq!(carried(307, "https://a", "file:///b"), [None; 3]);
    }
}
