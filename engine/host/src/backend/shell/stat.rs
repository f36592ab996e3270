//! A file's metadata, as the `stat` of GNU, BusyBox and uutils prints it.

use converge_ops::{ByteSlice, Entry, FileKind, Stat};

/// Tab-separated. The readable times are the only portable source of fractions of a second.
pub const FORMAT: &str =
    "%f\t%u\t%g\t%U\t%G\t%s\t%h\t%i\t%d\t%b\t%o\t%t\t%T\t%X\t%x\t%Y\t%y\t%Z\t%z";
const FIELDS: usize = 19;

/// What follows the fields, which is the name if the format ends with that.
pub fn name(line: &[u8]) -> Option<&[u8]> {
    line.splitn(FIELDS + 1, |byte| *byte == b'\t').nth(FIELDS)
}

/// Parses one line of [`FORMAT`]; anything after its fields is ignored.
pub fn parse(line: &[u8]) -> Option<Stat> {
    let line = line.to_str_lossy();
    let mut fields = line.trim_end_matches('\n').split('\t');
    let mut next = || fields.next();
    let hexadecimal = |text| u32::from_str_radix(text, 16).ok();
    let name = |text: &str| (!["UNKNOWN", ""].contains(&text)).then(|| text.to_owned());
    let raw_mode = hexadecimal(next()?)?;
    Some(Stat {
        kind: FileKind::of(raw_mode)?,
        mode: raw_mode & 0o7777,
        uid: next()?.parse().ok()?,
        gid: next()?.parse().ok()?,
        owner: name(next()?),
        group: name(next()?),
        size: next()?.parse().ok()?,
        links: next()?.parse().ok()?,
        inode: next()?.parse().ok()?,
        device: next()?.parse().ok()?,
        blocks: next()?.parse().ok()?,
        block_size: next()?.parse().ok()?,
        special_device: (hexadecimal(next()?)?, hexadecimal(next()?)?),
        accessed: time(next()?, next()?)?,
        modified: time(next()?, next()?)?,
        changed: time(next()?, next()?)?,
    })
}

/// For paths that start with `./`. None holds two slashes in a row, so those end a record.
pub fn listing_format() -> String {
    format!("{FORMAT}\t%n//")
}

pub fn parse_listing(listing: &[u8]) -> Option<Vec<Entry>> {
    let entry = |record: &[u8]| {
        Some(Entry { path: name(record)?.strip_prefix(b"./")?.into(), stat: parse(record)? })
    };
    listing.split_str("//\n").filter(|record| !record.is_empty()).map(entry).collect()
}

fn time(seconds: &str, readable: &str) -> Option<f64> {
    let nanoseconds = readable.split_once('.').and_then(|(_, rest)| rest.get(..9)?.parse().ok());
    Some(Stat::seconds(seconds.parse().ok()?, nanoseconds.unwrap_or(0)))
}
