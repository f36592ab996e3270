//! Bytes as POSIX shell source.

use bstr::{BString, ByteSlice};

/// One word that the shell takes exactly as it is. It cannot hold a NUL.
pub fn word(bytes: &[u8]) -> BString {
    [b"'", &bytes.replace("'", r"'\''")[..], b"'"].concat().into()
}

/// A command that prints exactly these bytes, using only the `printf` built-in.
pub fn printf(bytes: &[u8]) -> String {
    let mut source = String::from("printf '");
    for (index, &byte) in bytes.iter().enumerate() {
        let is_special = b"'\\%".contains(&byte) || (index == 0 && byte == b'-');
        if (byte == b'\n' || (b' '..=b'~').contains(&byte)) && !is_special {
            source.push(char::from(byte));
        } else {
            source.push('\\');
            source.extend([6, 3, 0].map(|shift| char::from(b'0' + (byte >> shift & 7))));
        }
    }
    source.push('\'');
    source
}
