//! The hashes of `/etc/shadow`, as Ansible makes them with libxcrypt.

use std::collections::HashMap;
use std::sync::LazyLock;

use md5::{Digest, Md5};
use parking_lot::Mutex;

use super::input;
use super::twister::random_bytes;
use crate::{Diagnostic, Result};

const ALPHABET: &[u8; 64] = b"./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/// The count that a SHA hash implies when it names none.
const IMPLIED_ROUNDS: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scheme {
    Md5,
    Bcrypt,
    Sha256,
    Sha512,
}

impl Scheme {
    pub fn named(name: &str) -> Result<Self> {
        let schemes = [
            ("md5", Self::Md5),
            ("blowfish", Self::Bcrypt),
            ("bcrypt", Self::Bcrypt),
            ("sha256", Self::Sha256),
            ("sha512", Self::Sha512),
        ];
        input::choose("password scheme", name.strip_suffix("_crypt").unwrap_or(name), &schemes)
    }

    /// The longest salt, in characters.
    pub fn salt_size(self) -> usize {
        match self {
            Self::Md5 => 8,
            Self::Bcrypt => 22,
            Self::Sha256 | Self::Sha512 => 16,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Options<'a> {
    /// Random if missing.
    pub salt: Option<&'a str>,
    pub salt_size: Option<usize>,
    pub rounds: Option<usize>,
    /// The variant of bcrypt.
    pub ident: Option<&'a str>,
}

pub fn hash(password: &[u8], scheme: Scheme, options: &Options) -> Result<String> {
    /// A hash takes most of a second by design, and every host asks for the same one.
    static KNOWN: LazyLock<Mutex<HashMap<Vec<u8>, String>>> = LazyLock::new(Mutex::default);
    if options.salt.is_none() {
        return compute(password, scheme, options);
    }
    let key = [format!("{scheme:?} {options:?}").as_bytes(), password].concat();
    if let Some(known) = KNOWN.lock().get(&key) {
        return Ok(known.clone());
    }
    let hashed = compute(password, scheme, options)?;
    KNOWN.lock().insert(key, hashed.clone());
    Ok(hashed)
}

fn compute(password: &[u8], scheme: Scheme, options: &Options) -> Result<String> {
    if options.ident.is_some() && scheme != Scheme::Bcrypt {
        return Err(Diagnostic::invalid("only bcrypt takes `ident`"));
    }
    let salt = salt(scheme, options)?;
    match (scheme, options.rounds) {
        (Scheme::Md5, Some(_)) => Err(Diagnostic::invalid("md5 takes no `rounds`")),
        (Scheme::Md5, None) => Ok(md5_crypt(password, &salt)),
        (Scheme::Bcrypt, cost) => bcrypt(password, &salt, cost.unwrap_or(12), options.ident),
        (Scheme::Sha256, rounds) => sha_crypt(password, &salt, rounds.unwrap_or(535_000), scheme),
        (Scheme::Sha512, rounds) => sha_crypt(password, &salt, rounds.unwrap_or(656_000), scheme),
    }
}

/// As the C library's `crypt`, which takes a salt as it is.
pub fn crypt(password: &[u8], scheme: Scheme, given: Option<&str>) -> Result<String> {
    let salt = match given {
        Some(given) => given.chars().take(scheme.salt_size()).collect(),
        None => salt(scheme, &Options::default())?,
    };
    match scheme {
        Scheme::Md5 => Ok(md5_crypt(password, &salt)),
        Scheme::Bcrypt => hash(password, scheme, &Options { salt: given, ..Options::default() }),
        _ => sha_crypt(password, &salt, IMPLIED_ROUNDS, scheme),
    }
}

/// The salt as it goes into the hash. Ansible takes a given one as raw bytes and encodes it again.
fn salt(scheme: Scheme, options: &Options) -> Result<String> {
    let longest = scheme.salt_size();
    let shortest = if scheme == Scheme::Bcrypt { longest } else { 3 };
    let size = options.salt.map(str::len).or(options.salt_size).unwrap_or(longest);
    if !(shortest..=longest).contains(&size) {
        let wanted = if shortest == longest { String::new() } else { format!("{shortest} to ") };
        return Err(Diagnostic::invalid(format!(
            "the salt must have {wanted}{longest} characters, not {size}"
        )));
    }
    let Some(given) = options.salt else {
        let bytes = random_bytes::<22>()?.into_iter().take(size);
        return Ok(bytes.map(|byte| char::from(ALPHABET[usize::from(byte % 64)])).collect());
    };
    if !given.bytes().all(|byte| ALPHABET.contains(&byte)) {
        return Err(Diagnostic::invalid("a salt may only hold letters, digits, `.` and `/`"));
    }
    if scheme == Scheme::Bcrypt {
        return Ok(given.to_owned());
    }
    // Only whole groups of three count, and only if another byte follows them.
    let used = ((size - 1) / 3).min(longest / 4) * 3;
    Ok(encode(given.bytes().take(used)))
}

/// crypt's base 64, which starts at the least significant bits.
fn encode(bytes: impl IntoIterator<Item = u8>) -> String {
    let bytes: Vec<_> = bytes.into_iter().collect();
    let digits = bytes.chunks(3).flat_map(|group| {
        let bits = group.iter().rev().fold(0, |bits, byte| bits << 8 | usize::from(*byte));
        (0..=group.len()).map(move |place| char::from(ALPHABET[bits >> (6 * place) & 63]))
    });
    digits.collect()
}

fn sha_crypt(password: &[u8], salt: &str, rounds: usize, scheme: Scheme) -> Result<String> {
    let rounds = rounds.max(1000);
    let params = u32::try_from(rounds).ok().and_then(|count| sha_crypt::Params::new(count).ok());
    let params = params.ok_or_else(|| Diagnostic::invalid("`rounds` is too large"))?;
    // Each group takes a byte from every third of the digest, in an order that rotates.
    let groups = |third: usize, turn: usize| {
        (0..third).flat_map(move |i| [2, 1, 0].map(|place| i + (place + turn * i) % 3 * third))
    };
    let (id, encoded) = if scheme == Scheme::Sha256 {
        let digest = sha_crypt::sha256_crypt(password, salt.as_bytes(), params);
        (5, encode(groups(10, 2).chain([30, 31]).map(|index| digest[index])))
    } else {
        let digest = sha_crypt::sha512_crypt(password, salt.as_bytes(), params);
        (6, encode(groups(21, 1).chain([63]).map(|index| digest[index])))
    };
    let count = if rounds == IMPLIED_ROUNDS { String::new() } else { format!("rounds={rounds}$") };
    Ok(format!("${id}${count}{salt}${encoded}"))
}

fn bcrypt(password: &[u8], salt: &str, cost: usize, ident: Option<&str>) -> Result<String> {
    use bcrypt::Version::{TwoA, TwoB, TwoY};
    let version = match ident.unwrap_or("2b") {
        "2a" => TwoA,
        "2b" => TwoB,
        "2y" => TwoY,
        other => return Err(input::unknown("`ident`", other, ["2a", "2b", "2y"])),
    };
    let salt = salt.as_bytes().first_chunk().copied().unwrap_or_default();
    let parts = bcrypt::hash_with_salt(password, u32::try_from(cost).unwrap_or(u32::MAX), salt)
        .map_err(|_| Diagnostic::invalid("for bcrypt, `rounds` must be from 4 to 31"))?;
    Ok(parts.format_for_version(version))
}

fn md5_crypt(password: &[u8], salt: &str) -> String {
    let salt_bytes = salt.as_bytes();
    let alternate = Md5::digest([password, salt_bytes, password].concat());
    let mut first = [password, b"$1$", salt_bytes].concat();
    first.extend(alternate.iter().cycle().take(password.len()));
    if let Some(initial) = password.first() {
        let bits = (0..=password.len().ilog2()).map(|bit| password.len() >> bit & 1);
        first.extend(bits.map(|bit| if bit == 1 { 0 } else { *initial }));
    }
    let digest = (0..1000).fold(Md5::digest(first), |last, round| {
        let unless_multiple = |of: u32, part| if round % of == 0 { &[][..] } else { part };
        let (start, end) =
            if round % 2 == 1 { (password, &last[..]) } else { (&last[..], password) };
        Md5::digest(
            [start, unless_multiple(3, salt_bytes), unless_multiple(7, password), end].concat(),
        )
    });
    let order = [12, 6, 0, 13, 7, 1, 14, 8, 2, 15, 9, 3, 5, 10, 4, 11];
    format!("$1${salt}${}", encode(order.map(|index| digest[index])))
}
