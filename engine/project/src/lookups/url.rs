//! The `url` lookup.

use converge_http::Redirects;
use converge_lang::{Result, Value, source, utf8};

use super::Call;
use crate::http::{self, Client, Headers};
use crate::paths;

pub const OPTIONS: &str = "ca_path ciphers follow_redirects force force_basic_auth headers \
    http_agent password split_lines timeout unix_socket unredirected_headers use_gssapi use_netrc \
    use_proxy username validate_certs";

/// The options that a variable `ansible_lookup_url_NAME` may give, or its like in the environment, each with that name.
const VARIABLES: [(&str, &str); 11] = [
    ("ca_path", "ca_path"),
    ("ciphers", "ciphers"),
    ("follow_redirects", "follow_redirects"),
    ("force", "force"),
    ("force_basic_auth", "force_basic_auth"),
    ("http_agent", "agent"),
    ("timeout", "timeout"),
    ("unix_socket", "unix_socket"),
    ("unredirected_headers", "unredir_headers"),
    ("use_gssapi", "use_gssapi"),
    ("use_netrc", "use_netrc"),
];

fn with_variables<'a>(call: &Call<'a>) -> Result<Call<'a>> {
    let mut completed = call.clone();
    for (option, name) in VARIABLES.into_iter().filter(|(option, _)| call.given(option).is_none()) {
        let name = format!("ansible_lookup_url_{name}");
        let inherited = || std::env::var(name.to_uppercase()).ok().map(Value::from);
        if let Some(value) = call.templar.variable(&name)?.or_else(inherited) {
            completed.options.set(option, value);
        }
    }
    Ok(completed)
}

pub fn url(call: &Call) -> Result<Vec<Value>> {
    let call = &with_variables(call)?;
    let lacking = ["ciphers", "unix_socket", "use_gssapi"];
    if let Some(option) = lacking.into_iter().find(|option| {
        call.given(option).is_some_and(|value| value.to_flag().unwrap_or(value.is_truthy()))
    }) {
        return Err(call.error(format!("does not support `{option}`")));
    }
    let (client, mut results) = (client(call)?, Vec::new());
    for term in call.texts()? {
        let body = fetch(call, &client, term)?;
        match call.flag("split_lines", true)? {
            true => results.extend(utf8::decode(&body).lines().map(Value::from)),
            false => results.push(Value::from_bytes(body)),
        }
    }
    Ok(results)
}

fn client(call: &Call) -> Result<Client> {
    let seconds = call.text("timeout").map_or(Some(10_f64), |text| text.parse().ok());
    let seconds = seconds.filter(|seconds| *seconds >= 0.0);
    let seconds = seconds.ok_or_else(|| call.error("needs a number of seconds for `timeout`"))?;
    let ca_path = call.text("ca_path").map(|path| paths::expand_here(&path));
    let validates = call.flag("validate_certs", true)?;
    let mut client = Client::new(validates, ca_path.as_deref(), seconds.ceil() as u32);
    if ["none", "no", "False"].contains(&&*call.text("follow_redirects").unwrap_or_default()) {
        client.redirects = Redirects::None;
    }
    let options = &mut client.options;
    (options.url_username, options.url_password) = (call.text("username"), call.text("password"));
    options.force_basic_auth = call.flag("force_basic_auth", false)?;
    options.use_netrc = call.flag("use_netrc", true)?;
    options.use_proxy = call.flag("use_proxy", true)?;
    options.unredirected_headers = call.list("unredirected_headers");
    options.http_agent = call.text("http_agent").unwrap_or_else(|| "ansible-httpget".into());
    Ok(client)
}

fn fetch(call: &Call, client: &Client, address: &str) -> Result<Vec<u8>> {
    let url = http::parse_url(address)?;
    if let (Ok(path), "file") = (url.to_file_path(), url.scheme()) {
        return source::read_bytes(&path);
    }
    client.get(&url, &headers(call)?)?.bytes()
}

fn headers(call: &Call) -> Result<Headers> {
    let mut headers = Headers::new();
    if let Some(given) = call.given("headers") {
        let given = given.as_map().ok_or_else(|| call.mismatch("a mapping of headers", given))?;
        headers.extend(given.iter().map(|(name, value)| (name.to_string(), value.to_string())));
    }
    if call.flag("force", false)? {
        headers.push(("Cache-Control".into(), "no-cache".into()));
    }
    Ok(headers)
}
