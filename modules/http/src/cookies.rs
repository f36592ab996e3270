//! The cookies that one request and its redirects were given.

use url::Url;

use super::{Request, Response};

#[derive(Default)]
pub struct Cookies(Vec<Cookie>);

struct Cookie {
    host: String,
    name: String,
    value: String,
    needs_tls: bool,
}

impl Cookies {
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(Cookie::pair)
    }

    pub fn header<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> String {
        pairs.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join("; ")
    }

    pub(super) fn take_from(&mut self, response: &Response, url: &Url) {
        for new in response.all("set-cookie").filter_map(|text| Cookie::parse(text, url)) {
            self.0.retain(|old| (&old.host, &old.name) != (&new.host, &new.name));
            self.0.push(new);
        }
    }

    pub(super) fn add_to(&self, request: &mut Request, url: &Url) {
        let header = Self::header(self.0.iter().filter(|it| it.is_for(url)).map(Cookie::pair));
        if !header.is_empty() {
            request.add_unless_given("Cookie", &header);
        }
    }
}

impl Cookie {
    fn parse(text: &str, url: &Url) -> Option<Self> {
        let mut parts = text.split(';').map(str::trim);
        let (name, value) = parts.next()?.split_once('=')?;
        let needs_tls = parts.any(|part| part.eq_ignore_ascii_case("secure"));
        let host = url.host_str()?.into();
        Some(Self { host, name: name.trim().into(), value: value.trim().into(), needs_tls })
    }

    fn is_for(&self, url: &Url) -> bool {
        Some(&*self.host) == url.host_str() && (!self.needs_tls || url.scheme() == "https")
    }

    fn pair(&self) -> (&str, &str) {
        (&self.name, &self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secure_cookie_goes_only_over_tls() {
        let urls = ["https://a.test", "http://a.test", "https://b.test"];
        let urls = urls.map(|url| url.parse().unwrap());
        let cookie = Cookie::parse("id=1; Path=/; Secure", &urls[0]).unwrap();
        assert_eq!(urls.map(|url| cookie.is_for(&url)), [true, false, false]);
    }
}
