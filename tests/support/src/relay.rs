//! A TCP relay on loopback that makes a network slow or faulty.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

/// It runs until the program ends.
#[derive(Clone)]
pub struct Relay {
    pub port: u16,
    state: Arc<State>,
}

type Fault = Box<dyn FnOnce() + Send>;

#[derive(Default)]
struct State {
    /// Both ends of each connection, and whether it has gone silent.
    connections: Mutex<Vec<([TcpStream; 2], Arc<AtomicBool>)>>,
    accepted: AtomicUsize,
    sent: AtomicU64,
    /// The longest chain of questions and answers that has reached the server, and the client.
    depths: [AtomicU64; 2],
    fault: Mutex<Option<(u64, Fault)>>,
}

impl Relay {
    /// Holds everything for half of `round_trip` in each direction.
    pub fn to(address: &str, round_trip: Duration) -> io::Result<Self> {
        let (listener, address) = (TcpListener::bind("127.0.0.1:0")?, address.to_owned());
        let relay = Self { port: listener.local_addr()?.port(), state: Arc::default() };
        let state = relay.state.clone();
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                _ = TcpStream::connect(&address)
                    .and_then(|far| state.join(near, far, round_trip / 2));
            }
        });
        Ok(relay)
    }

    pub fn connections(&self) -> usize {
        self.state.accepted.load(SeqCst)
    }

    /// How many round trips have had to follow one another, with those of the login.
    pub fn round_trips(&self) -> u64 {
        self.state.depths[1].load(SeqCst)
    }

    /// The bytes that clients have sent since the last call.
    pub fn take_count(&self) -> u64 {
        self.state.sent.swap(0, SeqCst)
    }

    /// Passes on so many more bytes from clients, and then nothing until `fault` has returned.
    pub fn after(&self, bytes: u64, fault: impl FnOnce() + Send + 'static) {
        self.take_count();
        *lock(&self.state.fault) = Some((bytes, Box::new(fault)));
    }

    /// Whether the fault has happened. If not, it is called off.
    pub fn disarm(&self) -> bool {
        lock(&self.state.fault).take().is_none()
    }

    pub fn cut(&self) {
        let ends = std::mem::take(&mut *lock(&self.state.connections))
            .into_iter()
            .flat_map(|(ends, _)| ends);
        for end in ends {
            _ = end.shutdown(Shutdown::Both);
        }
    }

    /// The open connections lose all data from now on, and neither end is told.
    pub fn silence(&self) {
        lock(&self.state.connections)
            .iter()
            .for_each(|(_, is_silent)| is_silent.store(true, SeqCst));
    }
}

impl State {
    fn join(self: &Arc<Self>, near: TcpStream, far: TcpStream, delay: Duration) -> io::Result<()> {
        let is_silent = Arc::new(AtomicBool::new(false));
        for (from, to, is_from_client) in [(&near, &far, true), (&far, &near, false)] {
            to.set_nodelay(true)?;
            let (from, to) =
                (from.try_clone()?, self.delayed(to.try_clone()?, delay, is_from_client));
            let (state, is_silent) = (self.clone(), is_silent.clone());
            thread::spawn(move || state.pass(from, &to, is_from_client, &is_silent));
        }
        self.accepted.fetch_add(1, SeqCst);
        lock(&self.connections).push(([near, far], is_silent));
        Ok(())
    }

    fn pass(&self, mut from: TcpStream, to: &Queue, is_from_client: bool, is_silent: &AtomicBool) {
        let mut buffer = vec![0; 64 * 1024];
        while let Ok(count @ 1..) = from.read(&mut buffer) {
            // Like a network, and unlike loopback's own delayed acknowledgements.
            _ = std::os::linux::net::TcpStreamExt::set_quickack(&from, true);
            let sent = if is_from_client {
                self.sent.fetch_add(count as u64, SeqCst) + count as u64
            } else {
                0
            };
            let depth =
                self.depths[usize::from(is_from_client)].load(SeqCst) + u64::from(is_from_client);
            if !is_silent.load(SeqCst) {
                _ = to.send((Instant::now(), depth, buffer[..count].to_vec()));
            }
            if let Some((_, fault)) =
                lock(&self.fault).take_if(|(limit, _)| is_from_client && sent > *limit)
            {
                fault();
            }
        }
        if !is_silent.load(SeqCst) {
            _ = to.send((Instant::now(), 0, Vec::new()));
        }
    }

    fn delayed(
        self: &Arc<Self>,
        mut to: TcpStream,
        delay: Duration,
        is_from_client: bool,
    ) -> Queue {
        let (state, (queue, pieces)): (_, (Queue, _)) = (self.clone(), mpsc::channel());
        thread::spawn(move || {
            for (came, depth, bytes) in pieces {
                thread::sleep(delay.saturating_sub(came.elapsed()));
                state.depths[usize::from(!is_from_client)].fetch_max(depth, SeqCst);
                _ = if bytes.is_empty() {
                    to.shutdown(Shutdown::Write)
                } else {
                    to.write_all(&bytes)
                };
            }
        });
        queue
    }
}

/// Each piece with the time that it came, and its depth. An empty one ends the stream.
type Queue = mpsc::Sender<(Instant, u64, Vec<u8>)>;

fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
