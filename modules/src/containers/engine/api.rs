//! Requests to the engine's API. Any number of them share one `docker` process.

use converge_host::read::{Probe, ProbeQuery};
use converge_host::{Command, HostError, Output, Reader, Writer};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::wire::{self, Response};
use super::{Docker, Json, json};
use crate::prelude::*;

/// DOCKER...: the engine drops its work when its client's input ends, so the pipe is opened again
/// for writing too, and never ends. The last request asks the engine to hang up.
const DIAL: &str = r#"set -- "$@" system dial-stdio
[ "$PATIENCE" = 0 ] || ! command -v timeout >/dev/null || set -- timeout "$PATIENCE" "$@"
exec "$@" <>/dev/stdin"#;

const IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const IN_PATH: &AsciiSet = &IN_QUERY.remove(b'/').remove(b':').remove(b'@');
/// The digits of an id that `docker` shows.
const SHORT_ID: usize = 12;

#[derive(Clone)]
pub struct Request {
    method: &'static str,
    path: String,
    query: Vec<String>,
    body: Option<Map>,
}

impl Request {
    fn new(method: &'static str, path: impl Into<String>) -> Self {
        Self { method, path: path.into(), query: Vec::new(), body: None }
    }

    pub fn post(path: impl Into<String>) -> Self {
        Self::new("POST", path)
    }

    pub fn delete(path: impl Into<String>) -> Self {
        Self::new("DELETE", path)
    }

    /// Adds a parameter to the address, if it has a value.
    #[must_use]
    pub fn query(mut self, name: &str, value: Option<impl ToString>) -> Self {
        let pair = |text: String| format!("{name}={}", utf8_percent_encode(&text, IN_QUERY));
        self.query.extend(value.map(|value| pair(value.to_string())));
        self
    }

    #[must_use]
    pub fn body(self, body: Map) -> Self {
        Self { body: Some(body), ..self }
    }

    fn encode(&self, version: Option<&str>, is_last: bool) -> String {
        self.encode_with(version, if is_last { "close" } else { "keep-alive" })
    }

    /// Asks that the connection then carries a program's input and output.
    pub(super) fn encode_as_upgrade(&self, version: Option<&str>) -> String {
        self.encode_with(version, "Upgrade\r\nUpgrade: tcp")
    }

    fn encode_with(&self, version: Option<&str>, connection: &str) -> String {
        let path = version.map(|version| format!("/v{version}")).unwrap_or_default() + &self.path;
        let body = self.body.clone().map(json::dump).unwrap_or_default();
        format!(
            "{} {}?{} HTTP/1.1\r\nHost: docker\r\nConnection: {connection}\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            self.method,
            utf8_percent_encode(&path, IN_PATH),
            self.query.join("&"),
            body.len(),
        )
    }
}

impl Response {
    fn value(&self) -> Option<Value> {
        converge_lang::json::parse(&String::from_utf8_lossy(&self.body)).ok()
    }

    pub fn complaint(&self) -> String {
        let message = self.value().map(|body| body.text("message").to_owned());
        let said = message.unwrap_or_else(|| String::from_utf8_lossy(&self.body).trim().into());
        if said.is_empty() { format!("HTTP status {}", self.status) } else { said }
    }

    /// The body, or an error of the form "cannot `action`: the engine's reason".
    pub fn require(&self, action: &str) -> converge_host::Result<Value> {
        match self.status {
            // 304 says that a container was already started, or stopped.
            200..300 | 304 if self.body.is_empty() => Ok(Value::Null),
            200..300 => self.value().ok_or_else(|| HostError::garbled("Docker")),
            _ => Err(HostError::failed(format!("cannot {action}: {}", self.complaint()))),
        }
    }
}

/// Something that the engine can describe, by its name or id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Object {
    Container(String),
    Image(String),
    /// What an image's registry says of it.
    Distribution(String),
    Network(String),
    Volume(String),
    Version,
    Info,
    DiskUsage,
    /// One run of a command in a container.
    Exec(String),
    /// All that the engine lists at this path, and that passes the filters. `all` adds stopped containers.
    List {
        path: &'static str,
        filters: Option<String>,
        all: bool,
    },
}

impl Object {
    fn request(&self) -> Request {
        let path = match self {
            Self::Container(name) => format!("/containers/{}/json", name.trim_start_matches('/')),
            Self::Image(name) => format!("/images/{name}/json"),
            Self::Distribution(name) => format!("/distribution/{name}/json"),
            Self::Network(name) => format!("/networks/{name}"),
            Self::Volume(name) => format!("/volumes/{name}"),
            Self::Version => "/version".into(),
            Self::Info => "/info".into(),
            Self::DiskUsage => "/system/df".into(),
            Self::Exec(id) => format!("/exec/{id}/json"),
            Self::List { path, filters, all } => {
                let request = Request::new("GET", *path).query("filters", filters.as_ref());
                return request.query("all", all.then_some(1));
            }
        };
        Request::new("GET", path)
    }

    /// The engine takes any name as the start of an id, but a container `db` is not `db41…`.
    fn found_in(&self, response: &Response) -> converge_host::Result<Option<Value>> {
        let name = match self {
            Self::Container(name) | Self::Network(name) => Some(name.trim_start_matches('/')),
            _ => None,
        };
        let is_ambiguous = || {
            let said = response.complaint().to_lowercase();
            said.contains("multiple ids found") || said.contains("based on id prefix")
        };
        // Without a name the path is that of the list.
        if name == Some("") || response.status == 404 || (response.status >= 400 && is_ambiguous())
        {
            return Ok(None);
        }
        let found = response.require(&format!("ask Docker for {}", self.request().path))?;
        let is_meant = name.is_none_or(|name| {
            found.text("Name").trim_start_matches('/') == name
                || (name.len() >= SHORT_ID && found.text("Id").starts_with(name))
        });
        Ok(is_meant.then_some(found))
    }
}

/// The query for some objects' descriptions.
pub struct Describe(Docker, Vec<Object>);

pub struct Answers(Vec<(Object, Option<Value>)>);

impl Answers {
    /// `None` if the object does not exist.
    pub fn of(&self, object: &Object) -> Option<&Value> {
        self.0.iter().find(|(asked, _)| asked == object)?.1.as_ref()
    }

    /// For what every engine has.
    pub fn require(&self, object: &Object) -> Result<&Value> {
        let lack = || Failure::new(format!("Docker does not know {}", object.request().path));
        self.of(object).ok_or_else(lack)
    }
}

impl ProbeQuery for Describe {
    type Answer = Answers;

    fn command(&self) -> Command {
        let command = self.0.dial(&Vec::from_iter(self.1.iter().map(Object::request))).aside();
        if self.1.contains(&Object::DiskUsage) {
            // It has the engine walk through every volume.
            return command.in_its_turn();
        }
        let asks_registry = self.1.iter().any(|object| matches!(object, Object::Distribution(_)));
        if asks_registry { command.in_its_task() } else { command }
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Answers> {
        let pairs = self.1.iter().zip(replies(output, self.1.len())?);
        let answers = pairs.map(|(object, reply)| Ok((object.clone(), object.found_in(&reply)?)));
        answers.collect::<converge_host::Result<_>>().map(Answers)
    }
}

fn replies(output: &Output, count: usize) -> converge_host::Result<Vec<Response>> {
    Docker::check_installed(output)?;
    let responses = wire::responses(&output.stdout);
    if responses.len() == count {
        return Ok(responses);
    }
    let reason = match output.status {
        124 | 143 => "it did not answer within `timeout`".into(),
        0 => responses.last().map_or("it hung up".into(), Response::complaint),
        _ => output.complaint(),
    };
    Err(HostError::failed(format!("cannot reach the Docker engine: {reason}")))
}

pub(super) fn reply(output: &Output) -> Result<Response> {
    Ok(replies(output, 1)?.pop().ok_or_else(|| HostError::garbled("Docker"))?)
}

impl Docker {
    fn dial(&self, requests: &[Request]) -> Command {
        let encode = |(index, request): (usize, &Request)| {
            request.encode(self.api_version.as_deref(), index + 1 == requests.len())
        };
        let input: String = requests.iter().enumerate().map(encode).collect();
        let command = self.command::<&str>([]).env("PATIENCE", self.patience.to_string());
        command.stdin(input).through_script(DIAL)
    }

    /// The N of the version 1.N that the task asks for, or else that of the engine with this description.
    pub fn api_minor(&self, engine: Option<&Value>) -> Option<u32> {
        let version =
            self.api_version.as_deref().or(engine.map(|engine| engine.text("ApiVersion")));
        version?.strip_prefix("1.")?.parse().ok()
    }

    /// There must be at least one object.
    pub fn describe(&self, objects: impl IntoIterator<Item = Object>) -> Describe {
        Describe(self.clone(), objects.into_iter().collect())
    }

    pub async fn find(&self, host: &Reader, object: Object) -> Result<Option<Value>> {
        Ok(host.read(self.describe([object.clone()])).await?.of(&object).cloned())
    }

    /// Sends a request that changes nothing.
    pub async fn ask(&self, host: &Reader, request: Request) -> Result<Response> {
        reply(&host.read(Probe(self.dial(&[request]))).await?)
    }

    pub async fn send(&self, host: &Writer, request: Request) -> Result<Response> {
        reply(&host.run(self.sending(request)?).await?)
    }

    fn sending(&self, request: Request) -> Result<Command> {
        let body = request.body.clone().map(json::dump).unwrap_or_default();
        if converge_lang::utf8::has_stray_bytes(&body) {
            return Err(Failure::new("Docker takes no text that is not UTF-8"));
        }
        Ok(self.dial(&[request]))
    }

    /// A request that must succeed, as a step. `judge` gets the engine's answer.
    pub fn step(
        &self,
        request: Request,
        action: String,
        judge: impl FnOnce(Value, Outcome) -> Outcome + Send + 'static,
    ) -> Step {
        match self.sending(request) {
            Ok(command) => Step::from(Run::new(command, move |output, outcome| {
                Ok(judge(reply(output)?.require(&action)?, outcome))
            })),
            Err(failure) => Step::Fail(failure),
        }
    }

    /// Sends the requests back to back, and each whatever became of the one before.
    pub async fn send_all<const N: usize>(
        &self,
        host: &Writer,
        requests: [Request; N],
    ) -> Result<[Response; N]> {
        let responses = replies(&host.run(self.dial(&requests)).await?, N)?;
        Ok(responses.try_into().map_err(|_| HostError::garbled("Docker"))?)
    }

    /// Sends a request that must succeed. `action` completes "cannot ...".
    pub async fn call(&self, host: &Writer, request: Request, action: &str) -> Result<Value> {
        Ok(self.send(host, request).await?.require(action)?)
    }

    /// Plans a request that has these effects and must succeed. Marks the outcome as changed.
    pub fn plan_call(
        &self,
        plan: &mut Plan,
        effects: impl IntoIterator<Item = Effect>,
        request: Request,
        action: String,
    ) {
        plan.predicted.changed = true;
        plan.add(effects, self.step(request, action, |_, outcome| outcome));
    }

    /// If the plan changes something, its result has the object's new description under `key`.
    pub fn plan_description(&self, plan: &mut Plan, key: &'static str, object: Object) {
        let docker = self.clone();
        if plan.predicted.changed {
            plan.report(move |host, outcome| async move {
                Ok(outcome.with(key, docker.find(&host, object).await?))
            });
        }
    }

    /// All that a container has printed.
    pub async fn logs(&self, host: &Reader, container: &Value) -> Result<String> {
        let request = Request::new("GET", format!("/containers/{}/logs", container.text("Id")));
        let response =
            self.ask(host, request.query("stdout", Some(1)).query("stderr", Some(1))).await?;
        if response.status != 200 {
            return Err(Failure::new(format!("cannot read the logs: {}", response.complaint())));
        }
        let has_terminal = container.at("Config.Tty").is_truthy();
        let bytes = if has_terminal { response.body } else { wire::unframe(&response.body) };
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_short_name_is_not_the_start_of_an_id() {
        let body = br#"{"Id": "db0123456789abcdef", "Name": "/web"}"#.to_vec();
        let response = Response { status: 200, body };
        let finds =
            |name: &str| Object::Container(name.into()).found_in(&response).unwrap().is_some();
        assert_eq!(["web", "/web", "db0123456789", "db"].map(finds), [true, true, true, false]);
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(200))]

        #[test]
        fn names_stay_inside_the_address(name in "[a-z/?&#% \r\né]{0,12}") {
            let text = Request::post(format!("/x/{name}")).query("n", Some(&name)).encode(None, true);
            let mut headers = [httparse::EMPTY_HEADER; 4];
            let mut parsed = httparse::Request::new(&mut headers);
            prop_assert_eq!(parsed.parse(text.as_bytes()), Ok(httparse::Status::Complete(text.len())));
            let (path, query) = parsed.path.unwrap().split_once("?n=").unwrap();
            let decode = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy();
            prop_assert_eq!((decode(&path[3..]), decode(query)), ((&name).into(), (&name).into()));
        }
    }
}
