//! Lookups that make up secrets.

use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use converge_lang::library::password::{self, Scheme};
use converge_lang::library::twister::Random;
use converge_lang::{Diagnostic, Result, Value, source};
use parking_lot::Mutex;

use super::Call;
use crate::{files, paths};

pub const STRING_OPTIONS: &str = "base64 ignore_similar_chars length lower min_lower min_numeric \
    min_special min_upper numbers override_all override_special seed similar_chars special upper";

const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DIGITS: &str = "0123456789";
const PUNCTUATION: &str = r##"!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~"##;
const WHITESPACE: &str = " \t\n\r\x0b\x0c";

/// Hosts that ask for the same new password at once must all get the one that is stored.
static STORING: Mutex<()> = Mutex::new(());

/// What a password file holds.
#[derive(Clone, PartialEq)]
struct Stored {
    password: String,
    salt: Option<String>,
    ident: Option<String>,
}

pub fn password(call: &Call) -> Result<Vec<Value>> {
    call.each(|term| {
        let mut call = call.clone();
        let name = if term.contains(' ') { call.absorb(term)? } else { term.into() };
        let path = paths::absolute(call.here.search.base(), paths::expand_here(&name));
        let scheme = call
            .text("encrypt")
            .filter(|name| !name.is_empty())
            .map(|name| Scheme::named(&name))
            .transpose()?;
        let Stored { password, salt, ident } = stored(&call, &path, scheme)?;
        converge_lang::secrets::hide(&password);
        let Some(scheme) = scheme else { return Ok(password.into()) };
        let (salt, ident) = (salt.as_deref(), ident.as_deref());
        let options = password::Options { salt, ident, ..Default::default() };
        Ok(password::hash(password.as_bytes(), scheme, &options)?.into())
    })
}

/// What the file holds, after adding whatever it lacked.
fn stored(call: &Call, path: &Path, scheme: Option<Scheme>) -> Result<Stored> {
    let _alone = STORING.lock();
    let is_kept = path != Path::new("/dev/null");
    let old = (is_kept && path.exists()).then(|| Stored::read(path)).transpose()?;
    let mut new = match old.clone() {
        Some(old) => old,
        None => {
            let length = call.number::<u16>("length")?.unwrap_or(20);
            let mut random = Random::new(call.given("seed"))?;
            let password = draw(call, &mut random, &alphabet(call), length)?;
            Stored { password, salt: None, ident: None }
        }
    };
    if let Some(scheme) = scheme {
        if new.salt.is_none() {
            let (alphabet, size) = ([LOWER, UPPER, DIGITS, "./"].concat(), scheme.salt_size());
            new.salt = Some(draw(call, &mut Random::new(None)?, &alphabet, size as u16)?);
        }
        let wanted = call.text("ident");
        if new.ident.is_some() && wanted.is_some() && new.ident != wanted {
            return Err(call.error(format!("found another `ident` in `{}`", path.display())));
        }
        let usual = (call.text("encrypt").as_deref() == Some("bcrypt")).then(|| "2b".into());
        new.ident = new.ident.or(wanted).or(usual);
    }
    if is_kept && old.as_ref() != Some(&new) {
        new.write(path)?;
    }
    Ok(new)
}

impl Stored {
    fn read(path: &Path) -> Result<Self> {
        let text = String::from_utf8(source::read_bytes(path)?)
            .map_err(|_| Diagnostic::invalid(format!("`{}` is not text", path.display())))?;
        let Some((password, rest)) = text.trim_end().rsplit_once(" salt=") else {
            return Ok(Self { password: text.trim_end().into(), salt: None, ident: None });
        };
        let (salt, ident) = rest.rsplit_once(" ident=").map_or((rest, None), |(s, i)| (s, Some(i)));
        Ok(Self {
            password: password.into(),
            salt: Some(salt.into()),
            ident: ident.map(Into::into),
        })
    }

    fn write(&self, path: &Path) -> Result<()> {
        let folder = path.parent().unwrap_or(path);
        let made = std::fs::DirBuilder::new().recursive(true).mode(0o700).create(folder);
        made.map_err(|error| Diagnostic::io("create", folder, &error))?;
        let mut line = self.password.clone();
        line.extend(self.salt.iter().map(|salt| format!(" salt={salt}")));
        line.extend(self.ident.iter().map(|ident| format!(" ident={ident}")));
        files::write_atomically(path, (line + "\n").as_bytes())
    }
}

/// The `chars` option: names from Python's `string` module, and literal characters.
fn alphabet(call: &Call) -> String {
    let parts = match call.given("chars") {
        None => return [LOWER, UPPER, DIGITS, ".,:-_"].concat(),
        Some(Value::Str(text)) => {
            let comma = text.contains(",,").then_some(",");
            comma.into_iter().chain(text.split(',')).map(String::from).collect()
        }
        Some(_) => call.list("chars"),
    };
    let characters = |part: String| match part.as_str() {
        "ascii_letters" => [LOWER, UPPER].concat(),
        "ascii_lowercase" => LOWER.into(),
        "ascii_uppercase" => UPPER.into(),
        "digits" => DIGITS.into(),
        "hexdigits" => [DIGITS, "abcdefABCDEF"].concat(),
        "octdigits" => "01234567".into(),
        "printable" => [DIGITS, LOWER, UPPER, PUNCTUATION, WHITESPACE].concat(),
        "punctuation" => PUNCTUATION.into(),
        "whitespace" => WHITESPACE.into(),
        _ => part,
    };
    parts.into_iter().map(characters).collect::<String>().replace(['"', '\''], "")
}

fn draw(call: &Call, random: &mut Random, alphabet: &str, length: u16) -> Result<String> {
    let alphabet: Vec<_> = alphabet.chars().collect();
    if alphabet.is_empty() && length > 0 {
        return Err(call
            .error("has none to choose from")
            .led_by("Available characters cannot be empty"));
    }
    (0..length).map(|_| Ok(alphabet[random.index(alphabet.len())?])).collect()
}

pub fn random_string(call: &Call) -> Result<Vec<Value>> {
    let seed = call.text("seed").map(Value::from);
    let mut random = Random::new(seed.as_ref())?;
    let similar = call.text("similar_chars").unwrap_or_else(|| "il1LoO0".into());
    let similar = if call.flag("ignore_similar_chars", false)? { similar } else { String::new() };
    let distinct = |set: &str| set.replace(|c| similar.contains(c), "");
    let special = call.text("override_special").filter(|set| !set.is_empty());
    let special = special.unwrap_or_else(|| distinct(PUNCTUATION));
    let (upper, lower, digits) = (distinct(UPPER), distinct(LOWER), distinct(DIGITS));
    let (mut text, mut alphabet) = (String::new(), call.text("override_all").unwrap_or_default());
    if alphabet.is_empty() {
        let sets = [&upper, &lower, &digits, &special];
        for (set, option) in sets.into_iter().zip(["upper", "lower", "numbers", "special"]) {
            alphabet.push_str(if call.flag(option, true)? { set } else { "" });
        }
        let options = ["min_numeric", "min_lower", "min_upper", "min_special"];
        for (set, option) in [&digits, &lower, &upper, &special].into_iter().zip(options) {
            text += &draw(call, &mut random, set, call.number(option)?.unwrap_or(0))?;
        }
    }
    let is_negative = call.number::<i64>("length")?.is_some_and(i64::is_negative);
    let length: u16 = if is_negative { 0 } else { call.number("length")?.unwrap_or(8) };
    let missing = usize::from(length).saturating_sub(text.chars().count());
    text += &draw(call, &mut random, &alphabet, missing as u16)?;
    let mut characters: Vec<_> = text.chars().collect();
    for last in (1..characters.len()).rev().filter(|_| seed.is_none()) {
        characters.swap(last, random.index(last + 1)?);
    }
    let text = String::from_iter(characters);
    Ok(vec![if call.flag("base64", false)? { BASE64_STANDARD.encode(text) } else { text }.into()])
}
