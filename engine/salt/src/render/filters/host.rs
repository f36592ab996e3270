//! Filters that ask the host, or are a function under another name. The input is the first argument.

use converge_host::read::{Content, Entries, FindUser, StatOf};
use converge_lang::library::Arguments;
use converge_lang::{Result, Value};

use crate::functions::{Function, call, only};
use crate::render::Renderer;

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "which" => |renderer, args| call(renderer, "cmd.which", args),
        "file_hashsum" => |renderer, args| call(renderer, "file.get_hash", args),
        "hmac" => |renderer, args| call(renderer, "hashutil.hmac_signature", args),
        "hmac_compute" => |renderer, args| call(renderer, "hashutil.hmac_compute", args),
        "random_sample" => |renderer, args| call(renderer, "random.sample", args),
        "random_shuffle" => |renderer, args| call(renderer, "random.shuffle", args),
        "random_str" => |renderer, mut args| {
            args.keywords.set("punctuation", false);
            call(renderer, "random.get_str", args)
        },
        "get_uid" => |renderer, args| {
            Ok(renderer.minion.read(FindUser(only(args, "user")?))?.map(|user| user.uid).into())
        },
        "is_empty" => |renderer, args| {
            let stat = renderer.minion.read(StatOf::target(only(args, "filename")?))?;
            Ok(stat.is_some_and(|stat| stat.size == 0).into())
        },
        "is_text_file" => |renderer, args| Ok((is_text(renderer, args)? == Some(true)).into()),
        "is_bin_file" => |renderer, args| Ok((is_text(renderer, args)? == Some(false)).into()),
        "list_files" => |renderer, args| {
            let path = only(args, "directory")?;
            let entries =
                renderer.minion.read(Entries { path: path.clone(), depth: None, follow: false })?;
            let below = entries
                .iter()
                .map(|entry| format!("{}/{}", path.trim_end_matches('/'), entry.path));
            Ok(Value::from_iter([path.clone()].into_iter().chain(below)))
        },
        _ => return None,
    })
}

fn is_text(renderer: &Renderer, args: Arguments) -> Result<Option<bool>> {
    let content = renderer.minion.read(Content(only(args, "path")?))?;
    Ok(content.map(|bytes| !bytes.contains(&0) && str::from_utf8(&bytes).is_ok()))
}
