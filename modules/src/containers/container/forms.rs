//! From the forms that a task writes to the engine's. Errors follow the parameter's name.

use std::fmt::Display;

use crate::containers::engine::json;
use crate::prelude::*;

type Converted<T> = Result<T, String>;

#[derive(Choice)]
pub enum CgroupNamespace {
    Host,
    Private,
}

#[derive(Choice)]
pub enum RestartPolicy {
    No,
    #[choice("on-failure")]
    OnFailure,
    Always,
    #[choice("unless-stopped")]
    UnlessStopped,
}

#[derive(Params)]
pub struct Rate {
    /// The device.
    path: String,
    /// A size, such as `20M`.
    rate: String,
}

#[derive(Params)]
pub struct Iops {
    /// The device.
    path: String,
    /// The number of operations.
    rate: u64,
}

#[derive(Params)]
pub struct DeviceRequest {
    /// The driver, such as `nvidia`.
    driver: Option<String>,
    /// How many devices; -1 is all.
    count: Option<i64>,
    /// Which devices.
    device_ids: Option<Vec<String>>,
    /// Lists of capabilities, of which one must be met in full.
    capabilities: Option<Vec<Vec<String>>>,
    /// The driver's options.
    options: Option<Map>,
}

#[derive(Params)]
pub struct Health {
    /// A shell command, or a list that begins with `CMD`, `CMD-SHELL` or `NONE`.
    test: Option<Value>,
    /// Without `test`, keep the image's. Otherwise that turns the check off.
    test_cli_compatible: bool,
    /// The time between checks, such as `1m30s`.
    interval: Option<String>,
    /// The time that one check may take.
    timeout: Option<String>,
    /// The time after the start in which failures do not count.
    start_period: Option<String>,
    /// The time between checks in that period. Needs Docker 25.
    start_interval: Option<String>,
    /// How many failures in a row make it unhealthy.
    retries: Option<u32>,
}

impl Health {
    pub fn settings(self) -> Converted<Map> {
        let off = || Value::from(vec!["NONE"]);
        let test = match self.test.filter(Value::is_truthy) {
            Some(Value::List(words)) => Some(words.iter().map(Value::to_string).collect()),
            Some(line) => Some(vec!["CMD-SHELL".to_owned(), line.to_string()].into()),
            None => (!self.test_cli_compatible).then(off),
        };
        if test == Some(off()) {
            return Ok(map! { "Test" => test });
        }
        let time = |text: Option<String>| text.as_deref().map(nanoseconds).transpose();
        Ok(json::given(map! {
            "Test" => test,
            "Interval" => time(self.interval)?,
            "Timeout" => time(self.timeout)?,
            "StartPeriod" => time(self.start_period)?,
            "StartInterval" => time(self.start_interval)?,
            "Retries" => self.retries,
        }))
    }
}

fn nanoseconds(text: &str) -> Converted<i128> {
    const MICROSECONDS: [(&str, i128); 5] =
        [("ms", 1_000), ("us", 1), ("h", 3_600_000_000), ("m", 60_000_000), ("s", 1_000_000)];
    let problem = || format!("has `{text}` for a time; write one such as `1m30s` or `500ms`");
    let (mut rest, mut total) = (text, 0);
    while !rest.is_empty() {
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let count: u32 = rest[..rest.len() - after.len()].parse().map_err(|_| problem())?;
        let (unit, length) =
            MICROSECONDS.iter().find(|(unit, _)| after.starts_with(unit)).ok_or_else(problem)?;
        total += i128::from(count) * length * 1000;
        rest = &after[unit.len()..];
    }
    Ok(total)
}

pub fn choice(choice: impl Display) -> Converted<String> {
    Ok(choice.to_string())
}

pub fn opposite(flag: bool) -> Converted<bool> {
    Ok(!flag)
}

pub fn billionths(number: f64) -> Converted<i64> {
    Ok((number * 1e9).round() as i64)
}

pub fn size(text: String) -> Converted<i128> {
    json::size(&text)
}

pub fn swap_size(text: String) -> Converted<i128> {
    json::swap_size(&text)
}

pub fn mac_address(text: String) -> Converted<String> {
    Ok(text.replace('-', ":"))
}

pub fn texts(map: Map) -> Converted<Map> {
    Ok(json::spell_all(&map))
}

pub fn labels(map: Map) -> Converted<Map> {
    json::labels(&map).map_err(|failure| format!("is wrong: {}", failure.message))
}

pub fn variables(map: Map) -> Converted<Map> {
    match map.iter().find(|(_, value)| value.as_str().is_none()) {
        Some((name, value)) => Err(format!(
            "has {} for {name}, which must be text; put it in quotes, or add `| string`",
            value.describe()
        )),
        None => texts(map),
    }
}

pub fn hosts(map: Map) -> Converted<Vec<String>> {
    Ok(map.iter().map(|(name, address)| format!("{name}:{address}")).collect())
}

pub fn links(links: Vec<String>) -> Converted<Vec<String>> {
    let with_alias =
        |link: String| if link.contains(':') { link } else { format!("{link}:{link}") };
    Ok(links.into_iter().map(with_alias).collect())
}

pub fn tmpfs(folders: Vec<String>) -> Converted<Map> {
    Ok(folders.iter().map(|folder| folder.split_once(':').unwrap_or((folder, ""))).collect())
}

pub fn devices(devices: Vec<String>) -> Converted<Vec<Map>> {
    let device = |text: &String| {
        let (outside, inside, permissions) = match text.split(':').collect::<Vec<_>>()[..] {
            [path] => (path, path, "rwm"),
            [outside, inside] => (outside, inside, "rwm"),
            [outside, inside, permissions] => (outside, inside, permissions),
            _ => return Err(format!("has `{text}`, which is not `path[:inside[:permissions]]`")),
        };
        Ok(
            map! { "PathOnHost" => outside, "PathInContainer" => inside, "CgroupPermissions" => permissions },
        )
    };
    devices.iter().map(device).collect()
}

pub fn ulimits(limits: Vec<String>) -> Converted<Vec<Map>> {
    let limit = |text: &str| {
        let (name, numbers) = text.split_once(':')?;
        let (soft, hard) = numbers.split_once(':').unwrap_or((numbers, numbers));
        Some(
            map! { "Name" => name, "Soft" => soft.parse::<i64>().ok()?, "Hard" => hard.parse::<i64>().ok()? },
        )
    };
    let problem = |text| format!("has `{text}`, which is not `name:soft[:hard]`");
    limits.iter().map(|text| limit(text).ok_or_else(|| problem(text))).collect()
}

pub fn rates(rates: Vec<Rate>) -> Converted<Vec<Map>> {
    rates
        .into_iter()
        .map(|Rate { path, rate }| Ok(map! { "Path" => path, "Rate" => size(rate)? }))
        .collect()
}

pub fn iops(rates: Vec<Iops>) -> Converted<Vec<Map>> {
    Ok(rates
        .into_iter()
        .map(|Iops { path, rate }| map! { "Path" => path, "Rate" => rate })
        .collect())
}

pub fn requests(requests: Vec<DeviceRequest>) -> Converted<Vec<Map>> {
    let request = |request: DeviceRequest| {
        json::given(map! {
            "Driver" => request.driver,
            "Count" => request.count,
            "DeviceIDs" => request.device_ids,
            "Capabilities" => request.capabilities,
            "Options" => request.options.as_ref().map(json::spell_all),
        })
    };
    Ok(requests.into_iter().map(request).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(200))]

        #[test]
        fn times_add_up(minutes in 0..999_i128, milliseconds in 0..999_i128, noise in "[0-9hms.é]{0,8}") {
            let total = nanoseconds(&format!("{minutes}m{milliseconds}ms"));
            prop_assert_eq!(total, Ok((minutes * 60_000 + milliseconds) * 1_000_000));
            let unitless = format!("{noise}5");
            prop_assert!(nanoseconds(&unitless).is_err());
        }
    }
}
