//! The lookups that read HashiCorp Vault.

use converge_contract::secret_server::{Location, Unread};
use converge_contract::{Signature, registry};
use converge_lang::{Kind, Map, NodeMap, Result, Value, map};

use super::Call;

macro_rules! options {
    ($own:literal) => {
        concat!(
            $own,
            " auth_method aws_access_key aws_access_key_id aws_iam_server_id aws_profile \
            aws_secret_access_key aws_secret_key aws_security_token azure_client_id \
            azure_client_secret azure_resource azure_tenant_id boto_profile ca_cert cacert \
            cert_auth_private_key cert_auth_public_key jwt mount_point namespace password proxies \
            region retries retry_action role_id secret_id timeout token token_file token_path \
            token_validate url username validate_certs"
        )
    };
}

pub const OPTIONS: &str = options!("as return_format secret");
pub const KV2_OPTIONS: &str = options!("engine_mount_point version");

/// Terms are `PATH[:FIELD] [OPTION=VALUE...]`.
pub fn hashi_vault(call: &Call) -> Result<Vec<Value>> {
    let mut results = Vec::new();
    for term in call.texts()? {
        let call = &with_options_of(term, call)?;
        let secret = call.text("secret").ok_or_else(|| call.error("needs a secret's path"))?;
        let (path, field) = secret.rsplit_once(':').unwrap_or((&secret, ""));
        let format = call.text("return_format").or(call.text("as")).unwrap_or("dict".into());
        if !["dict", "values", "raw"].contains(&format.as_str()) {
            return Err(call.error(format!("returns `dict`, `values` or `raw`, not `{format}`")));
        }
        let answer = read(call, Location::new(path))?;
        if format == "raw" {
            results.push(answer);
            continue;
        }
        let fields =
            fields(&answer).ok_or_else(|| call.error(format!("found no data at `{path}`")))?;
        match (format.as_str(), field) {
            ("values", _) => results.extend(fields.values().cloned()),
            (_, "") => results.push(fields.clone().into()),
            _ => results.push(fields.get(field).cloned().ok_or_else(|| {
                call.error(format!("found no field `{field}` in `{path}`"))
                    .suggest(field, fields.keys().filter_map(Value::as_str))
            })?),
        }
    }
    Ok(results)
}

pub fn vault_kv2_get(call: &Call) -> Result<Vec<Value>> {
    let engine = match call.text("engine_mount_point") {
        None => variable(call, "engine_mount_point")?.map_or("secret".into(), |at| at.to_string()),
        Some(engine) => engine,
    };
    call.each(|path| {
        let raw = read(call, Location::in_kv2(&engine, path, call.number("version")?))?;
        let part = |name| raw.get("data")?.get(name).cloned();
        let (secret, metadata) = part("data")
            .zip(part("metadata"))
            .ok_or_else(|| call.error(format!("found no KV engine of version 2 at `{engine}`")))?;
        let data = raw.get("data").cloned();
        Ok(map! { "raw" => raw, "data" => data, "metadata" => metadata, "secret" => secret }.into())
    })
}

/// A term's options win. Its words are not quoted, and may be secrets, so none is shown.
fn with_options_of<'a>(term: &str, call: &Call<'a>) -> Result<Call<'a>> {
    let mut call = call.clone();
    for (index, word) in term.split_whitespace().enumerate() {
        match word.split_once('=').filter(|(name, _)| !name.contains('/')) {
            Some((name, value)) => call.set_option(name, value)?,
            None if index == 0 => call.options.set("secret", word),
            None => return Err(call.error("takes only `option=value` after the secret's path")),
        }
    }
    Ok(call)
}

/// A KV engine of version 2 keeps them one level further down.
fn fields(answer: &Value) -> Option<&Map> {
    let data = answer.get("data")?;
    data.get("metadata").and(data.get("data")).unwrap_or(data).as_map()
}

fn read(call: &Call, location: Location) -> Result<Value> {
    let unsupported = || {
        call.error("cannot log in through AWS, Azure or Google by itself")
            .with_kind(Kind::Unsupported)
            .hint("install the collection `community.hashi_vault`, which is then run with Python")
    };
    let server = registry::secret_server().ok_or_else(unsupported)?;
    let options = options(call, &server.options())?;
    let host = call.templar.variable("inventory_hostname")?.unwrap_or_default().to_string();
    server.read(&options, location, host, call.here.files.warnings()).map_err(|unread| match unread
    {
        Unread::NotNative => unsupported(),
        Unread::WrongOption(why) => call.error(format!("has a wrong option: {}", why.message)),
        Unread::Failed(why) => call.error(format!("failed: {}", why.message)),
    })
}

/// Each comes from the call, else a variable, else the environment, else `ansible.cfg`.
fn options(call: &Call, signature: &Signature) -> Result<NodeMap> {
    let mut given = Map::new();
    for param in &signature.params {
        let written = param.aliases.iter().chain([&param.name]).find_map(|name| call.given(name));
        let value = match written {
            Some(value) => Some(value.clone()),
            None => setting(call, param.name)?,
        };
        given.extend(value.map(|value| (param.name.into(), value)));
    }
    Ok(NodeMap::from_data(&given))
}

fn setting(call: &Call, option: &str) -> Result<Option<Value>> {
    let name = if option == "url" { "addr" } else { option };
    let from_environment = std::env::var(format!("ANSIBLE_HASHI_VAULT_{}", name.to_uppercase()));
    let configured = call.here.settings.hashi_vault.get(option).cloned();
    let written = variable(call, name)?.or(variable(call, option)?);
    Ok(written.or(from_environment.ok().map(Value::from)).or(configured))
}

fn variable(call: &Call, option: &str) -> Result<Option<Value>> {
    let value = call.templar.variable(&format!("ansible_hashi_vault_{option}"))?;
    Ok(value.filter(|value| !value.is_null()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_lookups_take_every_option_of_the_modules() {
        let params = converge_modules::REGISTRY.secret_server.options().params;
        let mut declared: Vec<_> = params
            .iter()
            .flat_map(|param| param.aliases.iter().chain([&param.name]))
            .copied()
            .collect();
        declared.sort_unstable();
        assert_eq!(options!("").split_whitespace().collect::<Vec<_>>(), declared);
    }
}
