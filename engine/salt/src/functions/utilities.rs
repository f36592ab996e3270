//! Functions of their arguments alone: `slsutil`, `defaults` and `salt_version`.

use std::cmp::Ordering;

use converge_lang::library::Arguments;
use converge_lang::{Diagnostic, Map, Result, SourceFile, Value, map};

use super::{Function, only};
use crate::data;
use crate::minion::VERSION;
use crate::render::{self, Renderer};

pub const FUNCTIONS: &[(&str, Function)] = &[
    ("defaults.deepcopy", |_, args| args.bind(["source"]).and_then(|[source]| source.required())),
    ("defaults.merge", |_, args| {
        let [dest, src, lists, _, _] =
            args.bind(["dest", "src", "merge_lists", "in_place", "convert_none"])?;
        Ok(data::merge(&mapping(dest.given())?, &mapping(src.given())?, lists.flag(false)))
    }),
    ("defaults.update", |_, args| {
        let [dest, defaults, lists, _, _] =
            args.bind(["dest", "defaults", "merge_lists", "in_place", "convert_none"])?;
        let (defaults, mut all) =
            (mapping(defaults.given())?, data::flattened(&mapping(dest.given())?));
        for own in all.values_mut() {
            *own = data::merge(&defaults, &mapping(Some(own))?, lists.flag(true));
        }
        Ok(all.into())
    }),
    ("salt_version.equal", |_, args| compare_release(args, Ordering::Equal)),
    ("salt_version.get_release_number", |_, args| {
        Ok(release(&only(args, "name")?).map(|number| number.to_string()).into())
    }),
    ("salt_version.greater_than", |_, args| compare_release(args, Ordering::Greater)),
    ("salt_version.less_than", |_, args| compare_release(args, Ordering::Less)),
    ("slsutil.banner", banner),
    ("slsutil.boolstr", |_, args| {
        let [value, yes, no] = args.bind(["value", "true", "false"])?;
        Ok(if value.flag(false) { yes.or("true") } else { no.or("false") })
    }),
    ("slsutil.deserialize", |_, args| {
        let [format, text] = args.bind(["serializer", "stream_or_string"])?;
        render::deserialize(&format.text()?, &text.text()?)
    }),
    ("slsutil.merge", |_, args| {
        let [a, b, strategy, _, lists] =
            args.bind(["obj_a", "obj_b", "strategy", "renderer", "merge_lists"])?;
        data::merge_by(
            &strategy.text_or("smart")?,
            &a.required()?,
            &b.required()?,
            lists.flag(false),
        )
    }),
    ("slsutil.merge_all", |_, args| {
        let [all, strategy, _, lists] =
            args.bind(["lst", "strategy", "renderer", "merge_lists"])?;
        let strategy = strategy.text_or("smart")?;
        let merge = |low, high| data::merge_by(&strategy, &low, high, lists.flag(false));
        all.required()?.one_or_many().iter().try_fold(Map::new().into(), merge)
    }),
    ("slsutil.serialize", |_, mut args| {
        let options = args.other_keywords(&["serializer", "obj"]);
        let [format, value] = args.bind(["serializer", "obj"])?;
        render::serialize(&format.text()?, &value.required()?, options.keywords)
    }),
    ("slsutil.update", |_, args| {
        let [dest, upd, recursive, lists] =
            args.bind(["dest", "upd", "recursive_update", "merge_lists"])?;
        let strategy = if recursive.flag(true) { "recurse" } else { "overwrite" };
        data::merge_by(strategy, &dest.required()?, &upd.required()?, lists.flag(false))
    }),
];

/// The names of the releases from 3000 on.
const RELEASES: &str = "neon sodium magnesium aluminium silicon phosphorus sulfur chlorine argon \
    potassium calcium scandium titanium vanadium";

fn release(name: &str) -> Option<u32> {
    Some(3000 + RELEASES.split(' ').position(|known| known.eq_ignore_ascii_case(name))? as u32)
}

/// A name that is not listed is an older one.
fn compare_release(args: Arguments, wanted: Ordering) -> Result<Value> {
    Ok((Some(VERSION[0]).cmp(&release(&only(args, "name")?)) == wanted).into())
}

fn mapping(value: Option<&Value>) -> Result<Value> {
    match value {
        None | Some(Value::Null) => Ok(Map::new().into()),
        Some(map @ Value::Map(_)) => Ok(map.clone()),
        Some(other) => {
            Err(Diagnostic::invalid(format!("expected a mapping, not {}", other.describe())))
        }
    }
}

fn banner(renderer: &Renderer, args: Arguments) -> Result<Value> {
    // The bytes that Salt writes into files, which would otherwise all change.
    const TITLE: &str = "THIS FILE IS MANAGED BY SALT - DO NOT EDIT";
    const TEXT: &str = "The contents of this file are managed by Salt. Any changes to this file may be \
        overwritten automatically and without warning.";
    let [width, comment, border, start, end, title, text, newline] = args.bind([
        "width",
        "commentchar",
        "borderchar",
        "blockstart",
        "blockend",
        "title",
        "text",
        "newline",
    ])?;
    let comment = comment.text_or("#")?;
    let (left, right) = (comment.trim_end(), comment.trim());
    let width = width.optional_count()?.unwrap_or(72).min(1 << 12);
    let room = width.saturating_sub(left.chars().count() + right.chars().count() + 2);
    let wrapped = |text: &str| {
        let template = SourceFile::new("(slsutil.banner)", "{{ text | wordwrap(room) }}");
        renderer.text(&template, map! { "text" => text.replace('\n', " "), "room" => room })
    };
    let framed = |line: &str| format!("{left} {line:room$} {right}");
    // As Python centres: an odd blank goes to the left if the room is odd.
    let centred = |line: &str| {
        let spare = room.saturating_sub(line.chars().count());
        framed(&format!("{}{line}", " ".repeat(spare / 2 + (spare & room & 1))))
    };
    let rule = format!("{left}{}{right}", border.text_or("#")?.repeat(room + 2));
    let mut lines = Vec::from_iter(start.given().map(Value::to_string));
    lines.extend([rule.clone(), framed("")]);
    lines.extend(wrapped(&title.text_or(TITLE)?)?.lines().map(centred));
    lines.push(framed(""));
    lines.extend(wrapped(&text.text_or(TEXT)?)?.lines().map(framed));
    lines.push(rule);
    lines.extend(end.given().map(Value::to_string));
    lines.extend(newline.flag(false).then(String::new));
    Ok(lines.join("\n").into())
}
