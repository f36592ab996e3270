//! Functions that read the state of the running system: environment, clock, mounts and load.

use chrono::{DateTime, FixedOffset};
use converge_host::Command;
use converge_host::read::{Clock, Content, Inspect, Probe, Program};
use converge_lang::library::{Arguments, time};
use converge_lang::value::Timestamp;
use converge_lang::{Diagnostic, Map, Result, Value, map, utf8};

use super::{Function, only};
use crate::data;
use crate::render::Renderer;

pub const FUNCTIONS: &[(&str, Function)] = &[
    ("cmd.shells", |renderer, _| Ok(rows(renderer, "/etc/shells")?.concat().into())),
    ("cmd.which_bin", |renderer, args| {
        let [names] = args.bind(["cmds"])?;
        let programs = Vec::from_iter(data::texts(&names.required()?).into_iter().map(Program));
        Ok(renderer.minion.read(programs)?.into_iter().flatten().next().into())
    }),
    ("disk.percent", |renderer, args| {
        let [path] = args.bind(["args"])?;
        let shares = usage(renderer)?
            .into_iter()
            .map(|(path, about)| (path, about.get("capacity").cloned()));
        let all = Map::from_iter(shares);
        Ok(path
            .given()
            .map_or(all.clone().into(), |path| all.get(path).cloned().unwrap_or(Map::new().into())))
    }),
    ("disk.usage", |renderer, args| Ok(args.none().and_then(|()| usage(renderer))?.into())),
    ("environ.get", |renderer, args| {
        let [key, default] = args.bind(["key", "default"])?;
        Ok(environment(renderer)?.take(&key.text()?).unwrap_or(default.or("")))
    }),
    ("environ.has_value", |renderer, args| {
        let [key, wanted] = args.bind(["key", "value"])?;
        let found = environment(renderer)?.take(&key.text()?);
        Ok(found.is_some_and(|found| wanted.given().is_none_or(|wanted| *wanted == found)).into())
    }),
    ("environ.item", |renderer, args| {
        let [keys, default] = args.bind(["keys", "default"])?;
        let (all, default) = (environment(renderer)?, default.or(""));
        let entry = |key: &Value| (key.clone(), all.get(key).unwrap_or(&default).clone());
        Ok(Map::from_iter(keys.required()?.one_or_many().iter().map(entry)).into())
    }),
    ("environ.items", |renderer, _| Ok(environment(renderer)?.into())),
    ("mount.active", |renderer, _| {
        table(renderer, "/proc/self/mounts", |row| {
            let [device, path, kind, options, ..] = row else { return None };
            Some((
                path,
                map! { "device" => device, "alt_device" => device, "fstype" => kind, "opts" => Value::from_iter(options.split(',')) },
            ))
        })
    }),
    ("mount.fstab", |renderer, args| {
        let [path] = args.bind(["config"])?;
        table(renderer, &path.text_or("/etc/fstab")?, |row| {
            let [device, path, kind, options, rest @ ..] = row else { return None };
            let [dump, pass] = [0, 1].map(|index| rest.get(index).map_or("0", String::as_str));
            Some((
                path,
                map! { "device" => device, "fstype" => kind, "opts" => Value::from_iter(options.split(',')), "dump" => dump, "pass" => pass },
            ))
        })
    }),
    ("mount.is_mounted", |renderer, args| {
        let path = only(args, "name")?;
        Ok(rows(renderer, "/proc/self/mounts")?.iter().any(|row| row.get(1) == Some(&path)).into())
    }),
    ("mount.swaps", |renderer, _| {
        table(renderer, "/proc/swaps", |row| {
            let [path, kind, size, used, priority] = row else { return None };
            path.starts_with('/').then(|| {
                (
                    path,
                    map! { "type" => kind, "size" => size, "used" => used, "priority" => priority },
                )
            })
        })
    }),
    ("status.loadavg", |renderer, _| {
        let loads = rows(renderer, "/proc/loadavg")?
            .concat()
            .into_iter()
            .map(|load| load.parse::<f64>().ok());
        Ok(Map::from_iter(["1-min", "5-min", "15-min"].into_iter().zip(loads)).into())
    }),
    ("status.meminfo", |renderer, _| {
        let about = |row: &Vec<String>| {
            let amount = Map::from_iter(["value", "unit"].into_iter().zip(&row[1..]));
            (row[0].replace(':', ""), amount)
        };
        Ok(Map::from_iter(rows(renderer, "/proc/meminfo")?.iter().map(about)).into())
    }),
    ("status.nproc", |renderer, _| Ok(renderer.minion.grains.get("num_cpus").cloned().into())),
    ("status.time", |renderer, args| {
        let [format] = args.bind(["format"])?;
        let now = Timestamp::Zoned(now(renderer)?);
        Ok(time::strftime(&now, &format.text_or("%A, %d. %B %Y %I:%M%p")?).into())
    }),
    ("status.uptime", uptime),
    ("status.version", |renderer, _| Ok(text(renderer, "/proc/version")?.trim().into())),
    ("sysctl.get", |renderer, args| {
        Ok(text(renderer, &format!("/proc/sys/{}", only(args, "name")?.replace('.', "/")))?
            .trim_end()
            .into())
    }),
    ("timezone.get_offset", |renderer, _| Ok(date(renderer, "+%z")?.into())),
    ("timezone.get_zone", |renderer, _| {
        let link = renderer.minion.read(Inspect("/etc/localtime".into()))?.link;
        let linked = link.and_then(|link| Some(link.text.split_once("zoneinfo/")?.1.into()));
        linked.map_or_else(|| Ok(text(renderer, "/etc/timezone")?.trim().into()), Ok)
    }),
    ("timezone.get_zonecode", |renderer, _| Ok(date(renderer, "+%Z")?.into())),
];

/// Empty if there is no such file.
fn text(renderer: &Renderer, path: &str) -> Result<String> {
    Ok(utf8::decode(&renderer.minion.read(Content(path.into()))?.unwrap_or_default()).into_owned())
}

/// The words of each line that has any and is no comment.
fn rows(renderer: &Renderer, path: &str) -> Result<Vec<Vec<String>>> {
    let text = text(renderer, path)?;
    let lines =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    Ok(lines
        .map(|line| line.split_whitespace().map(|word| word.replace("\\040", " ")).collect())
        .collect())
}

fn table(
    renderer: &Renderer,
    path: &str,
    entry: fn(&[String]) -> Option<(&String, Map)>,
) -> Result<Value> {
    Ok(Map::from_iter(rows(renderer, path)?.iter().filter_map(|row| entry(row))).into())
}

fn environment(renderer: &Renderer) -> Result<Map> {
    let output = renderer.minion.read(Probe(Command::new(["env", "-0"])))?;
    Ok(output.stdout_text().split('\0').filter_map(|entry| entry.split_once('=')).collect())
}

fn usage(renderer: &Renderer) -> Result<Map> {
    const KEYS: [&str; 5] = ["filesystem", "1K-blocks", "used", "available", "capacity"];
    let output = renderer.minion.read(Probe(Command::new(["df", "-Pk"])))?;
    let entry = |line: &str| {
        let words = Vec::from_iter(line.split_whitespace());
        Some((words.get(5..)?.join(" "), Map::from_iter(KEYS.into_iter().zip(words))))
    };
    Ok(output.stdout_text().lines().skip(1).filter_map(entry).collect())
}

fn date(renderer: &Renderer, format: &str) -> Result<String> {
    Ok(renderer.minion.read(Probe(Command::new(["date", format])))?.stdout_text().trim_end().into())
}

/// By the host's clock, in its zone.
fn now(renderer: &Renderer) -> Result<DateTime<FixedOffset>> {
    let (seconds, offset) = (renderer.minion.read(Clock)?, date(renderer, "+%z")?);
    let moment = DateTime::from_timestamp_micros((seconds * 1e6) as i64);
    let local = moment
        .zip(offset.parse::<FixedOffset>().ok())
        .map(|(moment, zone)| moment.with_timezone(&zone));
    local.ok_or_else(|| Diagnostic::invalid("cannot read the host's clock"))
}

fn uptime(renderer: &Renderer, args: Arguments) -> Result<Value> {
    args.none()?;
    let seconds =
        rows(renderer, "/proc/uptime")?.concat().first().and_then(|text| text.parse().ok());
    let seconds = seconds.unwrap_or(0.0_f64) as u32;
    let since = now(renderer)? - chrono::TimeDelta::seconds(seconds.into());
    Ok(map! {
        "seconds" => seconds, "since_iso" => since.naive_utc().format("%FT%T%.6f").to_string(),
        "since_t" => since.timestamp(), "days" => seconds / 86_400,
        "time" => format!("{}:{}", seconds / 3600 % 24, seconds / 60 % 60),
    }
    .into())
}
