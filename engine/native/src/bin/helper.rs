//! `converge-helper`: answers the controller's requests on its standard input and output, and ends
//! when they do.

use std::io::{self, BufWriter, Read, Write};
use std::path::Path;
use std::sync::{Mutex, mpsc};
use std::{env, fs, thread};

use converge_native::{Outlet, Server};
use converge_ops::wire::{self, Request, Response};

/// Requests that are read ahead. A kill may have to pass those that ride behind a command.
const BACKLOG: usize = 4;

/// It starts in the folder of its own copy, with a word and the login's directory.
fn main() -> io::Result<()> {
    let [program, word, directory] = &Vec::from_iter(env::args_os())[..] else {
        // That only shows that it can run here.
        return Ok(());
    };
    if word == "serve-once" {
        _ = fs::remove_file(program);
        _ = env::current_dir().and_then(fs::remove_dir);
    }
    env::set_current_dir("/")?;
    serve(Path::new(directory))
}

fn serve(directory: &Path) -> io::Result<()> {
    let outlet = Pipe(Mutex::new(BufWriter::with_capacity(1 << 16, standard_output()?)));
    let mut server = Server::start(directory, outlet);
    let (queue, requests) = mpsc::sync_channel(BACKLOG);
    let kill = server.killer();
    thread::Builder::new().spawn(move || {
        while let Ok(request) = receive(&mut io::stdin().lock()) {
            match request {
                Request::Kill => kill(),
                request => _ = queue.send(request),
            }
        }
    })?;
    for request in requests {
        server.answer(request);
    }
    Ok(())
}

/// Without the buffering by lines.
fn standard_output() -> io::Result<fs::File> {
    Ok(rustix::io::fcntl_dupfd_cloexec(io::stdout(), 0)?.into())
}

/// A request that was cut short never starts.
fn receive(input: &mut impl Read) -> io::Result<Request> {
    let mut header = [0; wire::HEADER_SIZE];
    input.read_exact(&mut header)?;
    let mut body = vec![0; wire::body_length(header)];
    input.read_exact(&mut body)?;
    wire::decode(&body).map_err(io::Error::other)
}

struct Pipe(Mutex<BufWriter<fs::File>>);

impl Outlet for Pipe {
    fn send(&self, response: Response) {
        if let (Ok(frame), Ok(mut pipe)) = (wire::encode(&response), self.0.lock()) {
            _ = pipe.write_all(&frame);
        }
    }

    fn flush(&self) {
        if let Ok(mut pipe) = self.0.lock() {
            _ = pipe.flush();
        }
    }
}
