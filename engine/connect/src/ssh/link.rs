//! Takes a connection through its steps: route, key exchange, host key, login.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use russh::Channel;
use russh::client::{self, ChannelOpenHandle, Config, Handle, Msg, Session};
use russh::keys::{PublicKey, PublicKeyOrCertificate};
use tokio::io::DuplexStream;
use tokio::net::UnixStream;

use super::options::Settings;
use super::route::{self, Carrier};
use super::trust::{Refusal, Trust, Verdict};
use super::{Failure, login};

/// More than a host may send without an answer. The memory is taken only as it is needed.
const TUNNEL_BUFFER: usize = 16 * 1024 * 1024;

/// How much a host may send before it hears from us, which on a long link limits the speed of output.
const WINDOW: u32 = 16 * 1024 * 1024;

/// Doubled for each further try, and stretched by chance so that those who were dropped spread out.
const FIRST_BACKOFF: Duration = Duration::from_millis(100);
const BACKOFFS: u32 = 6;

/// A connection that is logged in.
pub(super) struct Link {
    pub handle: Handle<Client>,
    pub forwards_agent: bool,
    _carrier: Carrier,
}

impl Link {
    /// A TCP connection made by the host.
    pub async fn tunnel(&self, host: &str, port: u16) -> Result<DuplexStream, russh::Error> {
        let channel = self.handle.channel_open_direct_tcpip(host, port.into(), "127.0.0.1", 0);
        let mut channel = channel.await?.into_stream();
        // A task keeps reading while the user writes: an unread channel blocks the connection.
        let (near, mut far) = tokio::io::duplex(TUNNEL_BUFFER);
        tokio::spawn(async move { tokio::io::copy_bidirectional(&mut channel, &mut far).await });
        Ok(near)
    }
}

/// Boxed, since a jump host's link is opened on the way.
pub(super) fn open(settings: &Settings) -> BoxFuture<'_, Result<Link, Failure>> {
    async move {
        let mut backoffs = 0..BACKOFFS;
        loop {
            let turn = settings.network.ssh.turn_to_log_in(settings).await;
            let outcome = open_once(settings).await;
            drop(turn);
            match outcome {
                Ok(Opened::Link(link)) => return Ok(*link),
                Ok(Opened::Unknown(key)) => Trust::confirm(settings, *key).await?,
                Err(Failure::Crowded(reason)) => {
                    let Some(backoff) = backoffs.next() else {
                        return Err(Failure::Crowded(reason));
                    };
                    let chance = getrandom::u32().unwrap_or(0) as f32 / u32::MAX as f32;
                    tokio::time::sleep((FIRST_BACKOFF * (1 << backoff)).mul_f32(1.0 + chance))
                        .await;
                }
                Err(failure) => return Err(failure),
            }
        }
    }
    .boxed()
}

enum Opened {
    Link(Box<Link>),
    /// The user is asked between two connections, where no time limit runs.
    Unknown(Box<PublicKey>),
}

async fn open_once(settings: &Settings) -> Result<Opened, Failure> {
    let trust = Trust::load(settings)?;
    let config = Arc::new(Config {
        preferred: trust.arrange(&settings.offer),
        keepalive_interval: settings.keepalive,
        keepalive_max: settings.keepalives_missed,
        window_size: WINDOW,
        ..Config::default()
    });
    let verdict = Arc::new(OnceLock::new());
    let client =
        Client { trust, verdict: verdict.clone(), agent: settings.forwarded_agent.clone() };

    let (stream, carrier) = route::open(settings).await?;
    let handshake = client::connect_stream(config, stream, client).map(Ok);
    let mut handle = match (route::within(settings.timeout, handshake).await, verdict.get()) {
        (_, Some(Err(Refusal::Unknown(key)))) => return Ok(Opened::Unknown(key.clone())),
        (_, Some(Err(Refusal::Final(reason)))) => return Err(reason.clone().into()),
        (Ok(Ok(handle)), _) => handle,
        (Ok(Err(error)), _) => return Err(no_handshake(settings, error, carrier).await),
        (Err(late), _) => return Err(no_handshake(settings, late.into(), carrier).await),
    };
    let is_trusted = matches!(verdict.get(), Some(Ok(Verdict::Trusted)));
    login::log_in(&mut handle, settings, is_trusted).await?;
    tracing::debug!("logged in to {} as {}", settings.place(), settings.user);
    let forwards_agent = is_trusted && settings.forwarded_agent.is_some();
    Ok(Opened::Link(Box::new(Link { handle, forwards_agent, _carrier: carrier })))
}

async fn no_handshake(settings: &Settings, error: russh::Error, carrier: Carrier) -> Failure {
    let place = settings.place();
    if let russh::Error::NoCommonAlgo { theirs, .. } = error {
        return Failure::Beyond(format!(
            "{place} offers only the algorithms {}",
            theirs.join(", ")
        ));
    }
    let is_late =
        matches!(&error, russh::Error::IO(error) if error.kind() == io::ErrorKind::TimedOut);
    let said = carrier.complaint().await;
    let reason = format!(
        "the SSH handshake with {place} failed: {error}{said}. Check that sshd answers there"
    );
    if is_late || !said.is_empty() {
        Failure::Transient(reason)
    } else {
        // sshd drops a connection in the same way for both.
        Failure::Crowded(format!(
            "{reason}, and its MaxStartups. From OpenSSH 9.8, PerSourcePenalties also block an \
             address for 15 seconds or more after failed logins"
        ))
    }
}

/// Answers what the host asks of its client.
pub(super) struct Client {
    trust: Trust,
    verdict: Arc<OnceLock<Result<Verdict, Refusal>>>,
    agent: Option<PathBuf>,
}

impl client::Handler for Client {
    type Error = russh::Error;

    async fn check_server_key(
        &mut self,
        shown: &PublicKeyOrCertificate,
    ) -> Result<bool, Self::Error> {
        let verdict = self.trust.judge(shown);
        let is_accepted = verdict.is_ok();
        _ = self.verdict.set(verdict);
        Ok(is_accepted)
    }

    /// Dropping `reply` refuses the channel.
    async fn server_channel_open_agent_forward(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Self::Error> {
        if let (Some(socket), Some(Ok(Verdict::Trusted))) = (&self.agent, self.verdict.get()) {
            tokio::spawn(relay_agent(socket.clone(), channel, reply));
        }
        Ok(())
    }
}

async fn relay_agent(
    socket: PathBuf,
    channel: Channel<Msg>,
    reply: ChannelOpenHandle,
) -> io::Result<()> {
    let mut agent = UnixStream::connect(socket).await?;
    reply.accept().await;
    tokio::io::copy_bidirectional(&mut channel.into_stream(), &mut agent).await.map(drop)
}
