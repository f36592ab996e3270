//! The `body` of `uri`, in each `body_format`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use converge_host::read::Content;
use converge_lang::{json, utf8};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use crate::files::paths;
use crate::prelude::*;

const FORM: &str = "application/x-www-form-urlencoded";
const RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'_').remove(b'.').remove(b'-').remove(b'~').remove(b' ');
const BASE64_LINE: usize = 76;

#[derive(Choice, Clone, Copy)]
pub enum Format {
    Raw,
    Json,
    #[choice("form-urlencoded")]
    Form,
    #[choice("form-multipart")]
    Multipart,
}

/// Where the files that a request sends are.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub task: &'a Task,
    pub are_on_host: bool,
}

impl Files<'_> {
    pub async fn read(self, name: &str) -> Result<Vec<u8>> {
        let Self { task, are_on_host } = self;
        if !are_on_host {
            let path = task.controller.find("files", name).map_err(|error| error.at(&task.span))?;
            return Ok(task.controller.read(&path)?.to_vec());
        }
        let content = task.host.read(Content(HostPath::expand(&task.host, name).await?.0)).await?;
        content.ok_or_else(|| Failure::new(format!("Unable to open source file {name}")))
    }
}

impl Format {
    /// The content type and the bytes.
    pub async fn encode(self, body: &Value, files: Files<'_>) -> Result<(String, Option<Vec<u8>>)> {
        let kind = if matches!(self, Self::Json) { "application/json" } else { FORM };
        let bytes = match (self, body) {
            (Self::Multipart, _) => return multipart(body, files).await,
            (_, Value::Str(_) | Value::Bytes(_)) => Some(bytes_of(body)),
            (Self::Json, _) => Some(json::dump(body, &json::Style::default()).into()),
            (_, Value::Null) => None,
            (Self::Form, _) => Some(form(body)?.into()),
            (Self::Raw, _) => {
                let message = format!(
                    "`body` is {}: give it a `body_format`, such as `json`",
                    body.describe()
                );
                return Err(Failure::at(message, &files.task.span).with("status", -1));
            }
        };
        Ok((kind.to_owned(), bytes))
    }
}

fn bytes_of(value: &Value) -> Vec<u8> {
    utf8::encode(&value.to_string()).into_owned()
}

/// From a mapping or a list of pairs. A list of values repeats its name, and null is left out.
fn form(body: &Value) -> Result<String> {
    let pairs: Option<Vec<_>> = match body {
        Value::Map(map) => Some(map.iter().collect()),
        _ => body.as_list().and_then(|items| items.iter().map(pair).collect()),
    };
    let pairs = pairs
        .ok_or_else(|| Failure::new("a form's `body` must be a mapping or a list of pairs"))?;
    let encode = |v: &Value| percent_encode(&bytes_of(v), RESERVED).to_string().replace(' ', "+");
    let fields = pairs.into_iter().flat_map(|(name, values)| {
        let values = values.as_list().unwrap_or(std::slice::from_ref(values));
        values
            .iter()
            .filter(|v| !v.is_null())
            .map(move |v| format!("{}={}", encode(name), encode(v)))
    });
    Ok(fields.collect::<Vec<_>>().join("&"))
}

fn pair(item: &Value) -> Option<(&Value, &Value)> {
    if let [name, value] = item.as_list()? { Some((name, value)) } else { None }
}

async fn multipart(body: &Value, files: Files<'_>) -> Result<(String, Option<Vec<u8>>)> {
    let fields =
        body.as_map().ok_or_else(|| Failure::new("a multipart `body` must be a mapping"))?;
    let mut fields: Vec<_> = fields.iter().map(|(name, value)| (name.to_string(), value)).collect();
    fields.sort_by(|a, b| a.0.cmp(&b.0));
    let (boundary, mut bytes) = (converge_host::random_token()?, Vec::new());
    for (name, value) in fields {
        bytes.extend(format!("--{boundary}\r\n").bytes());
        bytes.extend(part(&name, value, files).await?);
        bytes.extend(b"\r\n");
    }
    bytes.extend(format!("--{boundary}--\r\n").bytes());
    Ok((format!("multipart/form-data; boundary=\"{boundary}\""), Some(bytes)))
}

/// A field is text, or a mapping with `content` or `filename`.
async fn part(name: &str, value: &Value, files: Files<'_>) -> Result<Vec<u8>> {
    let text = |key| value.get(key).filter(|value| value.is_truthy()).map(Value::to_string);
    let file_name = text("filename");
    let given = if value.as_str().is_some() { Some(value) } else { value.get("content") };
    let (content, mut head) = match (given, &file_name) {
        (Some(content), _) => (bytes_of(content), String::new()),
        (None, Some(path)) if text("multipart_encoding").as_deref() == Some("7or8bit") => {
            (files.read(path).await?, "Content-Transfer-Encoding: 8bit\r\n".into())
        }
        (None, Some(path)) => {
            (base64_lines(&files.read(path).await?), "Content-Transfer-Encoding: base64\r\n".into())
        }
        (None, None) => {
            return Err(Failure::new(format!(
                "the field `{name}` must be text, or have `content` or `filename`"
            )));
        }
    };
    let guessed = file_name.as_ref().and_then(|name| mime_guess::from_path(name).first_raw());
    let usual = if value.as_str().is_some() { "text/plain" } else { "application/octet-stream" };
    let kind = text("mime_type").unwrap_or(guessed.unwrap_or(usual).into());
    let quoted =
        |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"").replace(['\r', '\n'], " ");
    head += &format!(
        "Content-Type: {kind}\r\nContent-Disposition: form-data; name=\"{}\"",
        quoted(name)
    );
    head.extend(file_name.map(|path| format!("; filename=\"{}\"", quoted(paths::name(&path)))));
    Ok([head.as_bytes(), b"\r\n\r\n", &content].concat())
}

fn base64_lines(bytes: &[u8]) -> Vec<u8> {
    STANDARD
        .encode(bytes)
        .as_bytes()
        .chunks(BASE64_LINE)
        .flat_map(|line| [line, b"\r\n"].concat())
        .collect()
}
