//! Checksums.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use converge_ops::Algorithm;
use rustix::fs::{Mode, OFlags};
use sha2::digest::DynDigest;

/// In hexadecimal.
pub fn digest(algorithm: Algorithm, input: &mut dyn Read) -> io::Result<String> {
    let mut hasher: Box<dyn DynDigest> = match algorithm {
        Algorithm::Md5 => Box::new(md5::Md5::default()),
        Algorithm::Sha1 => Box::new(sha1::Sha1::default()),
        Algorithm::Sha224 => Box::new(sha2::Sha224::default()),
        Algorithm::Sha256 => Box::new(sha2::Sha256::default()),
        Algorithm::Sha384 => Box::new(sha2::Sha384::default()),
        Algorithm::Sha512 => Box::new(sha2::Sha512::default()),
    };
    let mut buffer = vec![0; 1 << 16];
    while let count @ 1.. = input.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
    }
    Ok(hex::encode(hasher.finalize()))
}

/// `None` unless the path leads to a regular file: a device or a pipe might never end.
pub(crate) fn of_file(path: &Path, algorithm: Algorithm) -> io::Result<Option<String>> {
    if !path.is_file() {
        return Ok(None);
    }
    digest(algorithm, &mut open_to_read(path)?).map(Some)
}

/// It does not wait for the writer of a pipe that has taken a file's place meanwhile.
pub(crate) fn open_to_read(path: &Path) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}
