//! The `user`, `group` and `shadow` functions that only read.

use converge_host::Command;
use converge_host::read::{AllGroups, FindGroup, FindUser, Group, Probe, User};
use converge_lang::{Map, Result, Value, map, secrets};

use super::{Function, only};
use crate::render::Renderer;

pub const FUNCTIONS: &[(&str, Function)] = &[
    ("group.getent", |renderer, _| {
        Ok(renderer.minion.read(AllGroups)?.into_iter().map(describe_group).collect())
    }),
    ("group.info", |renderer, args| {
        Ok(renderer
            .minion
            .read(FindGroup(only(args, "name")?))?
            .map(describe_group)
            .unwrap_or_default()
            .into())
    }),
    ("shadow.default_hash", |_, _| Ok("!".into())),
    ("shadow.info", |renderer, args| shadow(renderer, &only(args, "name")?)),
    ("user.getent", |renderer, _| Ok(users(renderer, user_names(renderer)?)?.into())),
    ("user.info", |renderer, args| Ok(user(renderer, only(args, "name")?)?.into())),
    ("user.list_groups", |renderer, args| {
        Ok(user(renderer, only(args, "name")?)?
            .take("groups")
            .unwrap_or(Vec::<Value>::new().into()))
    }),
    ("user.list_users", |renderer, _| {
        let mut names = user_names(renderer)?;
        names.sort();
        Ok(names.into())
    }),
    ("user.primary_group", |renderer, args| {
        let output =
            renderer.minion.read(Probe(Command::new(["id", "-gn", "--", &only(args, "name")?])))?;
        Ok(output.stdout_text().trim_end().into())
    }),
];

fn describe_group(group: Group) -> Map {
    map! { "name" => group.name, "passwd" => "x", "gid" => group.gid, "members" => group.members }
}

fn user_names(renderer: &Renderer) -> Result<Vec<String>> {
    let output = renderer.minion.read(Probe(Command::new(["getent", "passwd"])))?;
    Ok(output
        .stdout_text()
        .lines()
        .filter_map(|line| Some(line.split_once(':')?.0.into()))
        .collect())
}

fn user(renderer: &Renderer, name: String) -> Result<Map> {
    Ok(users(renderer, vec![name])?.pop().unwrap_or_default())
}

fn users(renderer: &Renderer, names: Vec<String>) -> Result<Vec<Map>> {
    let query =
        |name: &String| (FindUser(name.clone()), Probe(Command::new(["id", "-Gn", "--", name])));
    let found = renderer.minion.read(Vec::from_iter(names.iter().map(query)))?.into_iter();
    Ok(found
        .filter_map(|(user, groups)| Some(describe_user(user?, &groups.stdout_text())))
        .collect())
}

fn describe_user(user: User, groups: &str) -> Map {
    let mut groups = Vec::from_iter(groups.split_whitespace());
    groups.sort_unstable();
    let mut about = map! {
        "gid" => user.gid, "groups" => groups, "home" => user.home, "name" => user.name,
        "passwd" => "x", "shell" => user.shell, "uid" => user.uid,
    };
    let parts = user.comment.splitn(5, ',').chain(std::iter::repeat(""));
    about.extend(Map::from_iter(crate::states::GECOS.into_iter().zip(parts)));
    about
}

fn shadow(renderer: &Renderer, name: &str) -> Result<Value> {
    const KEYS: [&str; 8] = ["name", "passwd", "lstchg", "min", "max", "warn", "inact", "expire"];
    let output = renderer.minion.read(Probe(Command::new(["getent", "shadow", "--", name])))?;
    let line = output.stdout_text();
    let field = |index| match line.split(':').nth(index) {
        Some(days) if index > 1 => Value::Int(days.parse().unwrap_or(-1)),
        text => text.unwrap_or_default().into(),
    };
    let about =
        Map::from_iter(KEYS.into_iter().enumerate().map(|(index, key)| (key, field(index)))).into();
    secrets::hide_by_names(&about);
    Ok(about)
}
