//! Hashes, checksums and name-based UUIDs.

use sha2::Digest;
use uuid::Uuid;

use super::{Arguments, Filter, input};
use crate::{Diagnostic, Result, Value};

pub const FILTERS: &[(&str, Filter)] = &[
    ("ansible.builtin.checksum", fixed_hash::<sha1::Sha1>),
    ("ansible.builtin.hash", hash),
    ("ansible.builtin.md5", fixed_hash::<md5::Md5>),
    ("ansible.builtin.sha1", fixed_hash::<sha1::Sha1>),
    ("ansible.builtin.to_uuid", to_uuid),
    ("community.general.crc32", crc32),
];

type Algorithm = fn(&[u8]) -> String;

const ALGORITHMS: &[(&str, Algorithm)] = &[
    ("md5", in_hex::<md5::Md5>),
    ("sha1", in_hex::<sha1::Sha1>),
    ("sha224", in_hex::<sha2::Sha224>),
    ("sha256", in_hex::<sha2::Sha256>),
    ("sha384", in_hex::<sha2::Sha384>),
    ("sha512", in_hex::<sha2::Sha512>),
    ("sha512_224", in_hex::<sha2::Sha512_224>),
    ("sha512_256", in_hex::<sha2::Sha512_256>),
    ("sha3_224", in_hex::<sha3::Sha3_224>),
    ("sha3_256", in_hex::<sha3::Sha3_256>),
    ("sha3_384", in_hex::<sha3::Sha3_384>),
    ("sha3_512", in_hex::<sha3::Sha3_512>),
    ("blake2b", in_hex::<blake2::Blake2b512>),
    ("blake2s", in_hex::<blake2::Blake2s256>),
];

const ANSIBLE_NAMESPACE: &str = "361E6D51-FAEC-444A-9079-341386DA8E2E";

fn in_hex<D: Digest>(bytes: &[u8]) -> String {
    hex::encode(D::digest(bytes))
}

fn fixed_hash<D: Digest>(value: Value, arguments: Arguments) -> Result<Value> {
    arguments.none()?;
    Ok(in_hex::<D>(&input::bytes(&value)).into())
}

fn hash(value: Value, arguments: Arguments) -> Result<Value> {
    let [kind] = arguments.bind(["hashtype"])?;
    let name = kind.text_or("sha1")?.to_lowercase().replace("sha-", "sha").replace('-', "_");
    Ok(input::choose("hash type", &name, ALGORITHMS)?(&input::bytes(&value)).into())
}

/// Version 5: the SHA-1 of a namespace and the name.
fn to_uuid(value: Value, arguments: Arguments) -> Result<Value> {
    let [namespace] = arguments.bind(["namespace"])?;
    let namespace = namespace.text_or(ANSIBLE_NAMESPACE)?;
    // Python takes hyphens and braces anywhere.
    let digits = namespace.replace("urn:uuid:", "").replace(['-', '{', '}'], "");
    let namespace = Uuid::try_parse(&digits)
        .map_err(|_| Diagnostic::invalid(format!("the namespace `{namespace}` is not a UUID")))?;
    Ok(Uuid::new_v5(&namespace, &input::bytes(&value)).to_string().into())
}

fn crc32(value: Value, arguments: Arguments) -> Result<Value> {
    arguments.none()?;
    Ok(format!("{:x}", crc32fast::hash(input::text(&value)?.as_bytes())).into())
}
