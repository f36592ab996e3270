//! A web server on loopback that stands in for Galaxy and for the targets of the `url` lookup.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::{fs, thread};

/// Serves the folder until the program ends, and returns its address.
///
/// A folder is answered with its `index`. `NAME.redirect` holds where `NAME` has moved to, and
/// `.authorization` holds the header that its folder and all below it require. Each line of
/// `NAME.refusals` is the status of one answer, and is used up. `NAME.posted` gets each form as a line.
pub fn start(folder: &Path) -> io::Result<String> {
    let (listener, folder) = (TcpListener::bind("127.0.0.1:0")?, folder.to_owned());
    let address = format!("http://{}", listener.local_addr()?);
    thread::spawn(move || listener.incoming().flatten().for_each(|to| _ = answer(to, &folder)));
    Ok(address)
}

fn answer(mut stream: TcpStream, folder: &Path) -> io::Result<()> {
    let mut request = BufReader::new(&stream);
    let lines = request.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let target = head.first().and_then(|line| line.split([' ', '?']).nth(1)).unwrap_or_default();
    let path = folder.join(target.trim_start_matches('/').replace("..", ""));
    if head.iter().any(|line| line.ends_with("x-www-form-urlencoded")) {
        keep_form(&head, request, &path.with_extension("posted"))?;
    }
    let refusal = take_line(&path.with_extension("refusals"));
    let read = |path: &Path| Some(fs::read_to_string(path).ok()?.trim().to_owned());
    let required = path.ancestors().find_map(|above| read(&above.join(".authorization")));
    let content = fs::read(&path).or_else(|_| fs::read(path.join("index")));
    let (status, body) = match (read(&path.with_extension("redirect")), content) {
        _ if refusal.is_some() => (format!("{} Refused", refusal.unwrap_or_default()), Vec::new()),
        _ if required.is_some_and(|value| !head.iter().any(|line| line.ends_with(&value))) => {
            ("401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"test\"".into(), Vec::new())
        }
        (Some(place), _) => (format!("302 Found\r\nLocation: {place}"), Vec::new()),
        (None, Ok(body)) => ("200 OK".into(), body),
        (None, Err(_)) => ("404 Not Found".into(), b"{}".to_vec()),
    };
    let length = body.len();
    write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n")?;
    stream.write_all(&body)
}

fn keep_form(head: &[String], body: impl Read, file: &Path) -> io::Result<()> {
    let length = |line: &String| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok();
    let form = io::read_to_string(body.take(head.iter().find_map(length).unwrap_or(0)))?;
    writeln!(fs::File::options().create(true).append(true).open(file)?, "{form}")
}

fn take_line(file: &Path) -> Option<String> {
    let text = fs::read_to_string(file).ok()?;
    let (first, rest) = text.split_once('\n')?;
    fs::write(file, rest).ok().map(|()| first.to_owned())
}
