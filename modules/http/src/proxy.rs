//! The proxy that the host's environment names for a URL.

use converge_contract::{Failure, Result};
use url::Url;

use super::Client;

pub async fn for_url(client: &Client<'_>, url: &Url) -> Result<Option<Url>> {
    let variable = async |name: &str| {
        let lower = client.host.variable(name).await?;
        Ok::<_, Failure>(
            lower.or(client.host.variable(&name.to_uppercase()).await?).unwrap_or_default(),
        )
    };
    let name = format!("{}_proxy", url.scheme());
    let (written, exempt) = match client.proxy {
        Some(proxy) => (proxy.to_owned(), String::new()),
        None => (variable(&name).await?, variable("no_proxy").await?),
    };
    if !client.options.use_proxy || written.is_empty() || is_exempt(url, &exempt) {
        return Ok(None);
    }
    let full = if written.contains("://") { written } else { format!("http://{written}") };
    let proxy = Url::parse(&full).ok().filter(|proxy| proxy.scheme().starts_with("http"));
    proxy
        .map(Some)
        .ok_or_else(|| Failure::new(format!("`{name}` must be an http:// or https:// URL")))
}

fn is_exempt(url: &Url, no_proxy: &str) -> bool {
    let host = url.host_str().unwrap_or_default();
    let names = [format!(".{host}"), format!(".{host}:{}", url.port().unwrap_or_default())];
    let covers = |entry: &str| {
        let suffix = format!(".{}", entry.trim().trim_start_matches('.').to_lowercase());
        names.iter().any(|name| name.ends_with(&suffix))
    };
    no_proxy == "*" || no_proxy.split(',').any(covers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_names_whole_labels() {
        let url = "http://a.site.test:81/".parse().unwrap();
        let lists = ["*", "x, .site.test", "A.site.test:81", "ite.test", "site.test:82", ""];
        assert_eq!(
            lists.map(|list| is_exempt(&url, list)),
            [true, true, true, false, false, false]
        );
    }
}
