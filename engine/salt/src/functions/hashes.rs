//! The `hashutil` and `random` functions.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use converge_lang::library::twister::Random;
use converge_lang::library::{Argument, Arguments, password};
use converge_lang::{Diagnostic, Result, Value, utf8};
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256, Sha512};

use super::{Function, files, only};
use crate::render::{Renderer, shared};

pub const FUNCTIONS: &[(&str, Function)] = &[
    ("hashutil.base64_b64decode", decode),
    ("hashutil.base64_b64encode", |_, args| {
        shared("b64encode", only(args, "instr")?.into(), vec![])
    }),
    ("hashutil.base64_decodestring", decode),
    ("hashutil.base64_encodefile", |renderer, args| {
        Ok(in_lines(&files::content(renderer, &only(args, "fname")?)?))
    }),
    ("hashutil.base64_encodestring", |_, args| Ok(in_lines(&utf8::encode(&only(args, "instr")?)))),
    ("hashutil.digest", |_, args| {
        let [text, form] = args.bind(["instr", "checksum"])?;
        shared("hash", text.required()?, vec![form.or("md5")])
    }),
    ("hashutil.digest_file", |renderer, args| {
        let [path, form] = args.bind(["infile", "checksum"])?;
        shared(
            "hash",
            Value::from_bytes(files::content(renderer, &path.text()?)?),
            vec![form.or("md5")],
        )
    }),
    ("hashutil.hmac_compute", |_, args| {
        let [text, secret] = args.bind(["string", "shared_secret"])?;
        Ok(hex::encode(signature(&text, &secret)?).into())
    }),
    ("hashutil.hmac_signature", |_, args| {
        let [text, secret, claimed] = args.bind(["string", "shared_secret", "challenge_hmac"])?;
        Ok((BASE64_STANDARD.encode(signature(&text, &secret)?) == *claimed.text()?).into())
    }),
    ("hashutil.md5_digest", |_, args| {
        shared("hash", only(args, "instr")?.into(), vec!["md5".into()])
    }),
    ("hashutil.sha256_digest", |_, args| {
        shared("hash", only(args, "instr")?.into(), vec!["sha256".into()])
    }),
    ("hashutil.sha512_digest", |_, args| {
        shared("hash", only(args, "instr")?.into(), vec!["sha512".into()])
    }),
    ("random.get_str", random_text),
    ("random.hash", |_, args| {
        let [text, form] = args.bind(["value", "algorithm"])?;
        shared("hash", text.required()?, vec![form.or("sha512")])
    }),
    ("random.rand_int", |_, args| {
        let [start, end, seed] = args.bind(["start", "end", "seed"])?;
        let (start, end) = (start.optional_int()?.unwrap_or(1), end.optional_int()?.unwrap_or(10));
        let count = u128::try_from(end.saturating_sub(start).saturating_add(1)).unwrap_or(0);
        Ok((start + Random::new(seed.given())?.below(count)? as i128).into())
    }),
    ("random.sample", |_, args| {
        let [items, size, seed] = args.bind(["value", "size", "seed"])?;
        sample(items, size.optional_count()?, &seed)
    }),
    ("random.seed", |renderer, args| {
        let [range, seed] = args.bind(["range", "hash"])?;
        let mut random = Random::new(seed.given().or(renderer.minion.grains.get("id")))?;
        Ok(random.index(range.optional_count()?.unwrap_or(10))?.into())
    }),
    ("random.shadow_hash", |_, args| {
        let [salt, plain, scheme] = args.bind(["crypt_salt", "password", "algorithm"])?;
        crypt(&plain, &salt, &scheme)
    }),
    ("random.shuffle", |_, args| {
        let [items, seed] = args.bind(["value", "seed"])?;
        sample(items, None, &seed)
    }),
    ("random.str_encode", |_, args| shared("b64encode", only(args, "value")?.into(), vec![])),
    ("shadow.gen_password", |_, args| {
        let [plain, salt, scheme] = args.bind(["password", "crypt_salt", "algorithm"])?;
        crypt(&plain, &salt, &scheme)
    }),
];

fn decode(_: &Renderer, args: Arguments) -> Result<Value> {
    shared("b64decode", only(args, "instr")?.replace('\n', "").into(), vec![])
}

fn in_lines(bytes: &[u8]) -> Value {
    String::from_iter(bytes.chunks(57).map(|line| BASE64_STANDARD.encode(line) + "\n")).into()
}

fn signature(text: &Argument, secret: &Argument) -> Result<Vec<u8>> {
    let signer = Hmac::<Sha256>::new_from_slice(&utf8::encode(&secret.text()?))
        .map_err(|error| Diagnostic::invalid(error.to_string()))?;
    Ok(signer.chain_update(utf8::encode(&text.text()?)).finalize().into_bytes().to_vec())
}

fn crypt(plain: &Argument, salt: &Argument, scheme: &Argument) -> Result<Value> {
    let (scheme, salt) =
        (password::Scheme::named(&scheme.text_or("sha512")?)?, salt.optional_text()?);
    let plain = plain.clone().required()?.to_string();
    Ok(password::crypt(&utf8::encode(&plain), scheme, salt.as_deref())?.into())
}

/// Draws as Python's `random.sample` does, so that a seed chooses what it does in Salt.
fn sample(items: Argument, size: Option<usize>, seed: &Argument) -> Result<Value> {
    let seed = seed.given().map(|seed| Value::from(hex::encode(Sha512::digest(seed.to_string()))));
    let (mut random, mut pool) =
        (Random::new(seed.as_ref())?, items.required()?.one_or_many().to_vec());
    let size = size.unwrap_or(pool.len());
    let set_size = if size > 5 { 4_f64.powf((size as f64 * 3.0).log(4.0).ceil()) } else { 0.0 };
    if pool.len() as f64 <= 21.0 + set_size {
        return (0..size).map(|_| Ok(pool.swap_remove(random.index(pool.len())?))).collect();
    }
    let mut chosen = indexmap::IndexSet::new();
    while chosen.len() < size {
        chosen.insert(random.index(pool.len())?);
    }
    Ok(chosen.into_iter().map(|index| pool[index].clone()).collect())
}

fn random_text(_: &Renderer, args: Arguments) -> Result<Value> {
    let [length, given, lower, upper, digits, signs, blanks, all] = args.bind([
        "length",
        "chars",
        "lowercase",
        "uppercase",
        "digits",
        "punctuation",
        "whitespace",
        "printable",
    ])?;
    let is_wanted = |c: &char| match c {
        'a'..='z' => lower.flag(true),
        'A'..='Z' => upper.flag(true),
        '0'..='9' => digits.flag(true),
        ' ' => blanks.flag(false),
        _ => signs.flag(true),
    };
    let letters: Vec<_> = match given.optional_text()? {
        Some(given) => given.chars().collect(),
        None => (' '..='~').filter(|c| all.flag(false) || is_wanted(c)).collect(),
    };
    let (mut random, length) =
        (Random::new(None)?, length.optional_count()?.unwrap_or(20).min(1 << 20));
    let text: Result<String> =
        (0..length).map(|_| Ok(letters[random.index(letters.len())?])).collect();
    Ok(text?.into())
}
