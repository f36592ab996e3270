//! The byte stream to a host's sshd: TCP, a jump host's tunnel, or a `ProxyCommand`.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::pin::Pin;
use std::process::Stdio;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use futures::FutureExt;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, BufReader, ReadBuf};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::Failure;
use super::link::Link;
use super::options::{Route, Settings};
use crate::transport::Stream;

/// How long one address is tried alone before the next is tried beside it.
const HEAD_START: Duration = Duration::from_millis(250);
const COMPLAINT_WAIT: Duration = Duration::from_millis(500);

/// What must stay alive for as long as the stream is used.
pub(super) enum Carrier {
    Socket,
    Jump { _link: Arc<Link> },
    Command { _process: Child, stderr: JoinHandle<Vec<u8>> },
}

impl Carrier {
    /// What a `ProxyCommand` said before it ended, as the end of a sentence.
    pub async fn complaint(self) -> String {
        let Self::Command { _process, stderr } = self else { return String::new() };
        match timeout(COMPLAINT_WAIT, stderr).await {
            Ok(Ok(said)) if !said.is_empty() => {
                format!("; the ProxyCommand said: {}", String::from_utf8_lossy(&said).trim())
            }
            _ => String::new(),
        }
    }
}

pub(super) async fn open(settings: &Settings) -> Result<(Box<dyn Stream>, Carrier), Failure> {
    match &settings.route {
        Route::Direct { ipv4 } => {
            let socket = direct(settings, *ipv4).await.map_err(Failure::Transient)?;
            // russh reads each packet in three pieces.
            Ok((Box::new(BufReader::new(PromptSocket(socket))), Carrier::Socket))
        }
        Route::Jump(jump) => through(jump, settings).await,
        Route::Command(command) => spawn(command)
            .map_err(|error| Failure::Permanent(format!("cannot start the ProxyCommand: {error}"))),
    }
}

async fn direct(settings: &Settings, ipv4: Option<bool>) -> Result<TcpStream, String> {
    let Settings { host, port, timeout: limit, .. } = settings;
    let addresses = within(*limit, addresses(host, *port, ipv4)).await.map_err(|error| {
        format!(
            "cannot resolve the name {host}: {error}. Check it, or set ansible_host to an address"
        )
    })?;
    let attempts = (0..).zip(addresses).map(|(turn, address)| {
        async move {
            if turn > 0 {
                tokio::time::sleep(HEAD_START * turn).await;
            }
            let socket = TcpStream::connect(address).await?;
            socket.set_nodelay(true).map(|()| socket)
        }
        .boxed()
    });
    let first = async { Ok(futures::future::select_ok(attempts).await?.0) };
    within(*limit, first).await.map_err(|error| {
        let advice = match error.kind() {
            ErrorKind::ConnectionRefused => "Check that sshd runs there, and ansible_port",
            _ => "Check that the host is up, and that no firewall is in the way",
        };
        format!("cannot connect to {}: {error}. {advice}", settings.place())
    })
}

/// At least one address.
async fn addresses(host: &str, port: u16, ipv4: Option<bool>) -> io::Result<Vec<SocketAddr>> {
    let found = tokio::net::lookup_host((host.trim_matches(['[', ']']), port)).await?;
    let wanted: Vec<_> =
        found.filter(|found| ipv4.is_none_or(|ipv4| found.is_ipv4() == ipv4)).collect();
    if wanted.is_empty() {
        return Err(io::Error::other("it has no address of the wanted family"));
    }
    Ok(wanted)
}

pub(super) async fn within<T>(
    limit: Duration,
    work: impl Future<Output = io::Result<T>>,
) -> io::Result<T> {
    let late = || io::Error::new(ErrorKind::TimedOut, format!("no answer within {limit:?}"));
    timeout(limit, work).await.unwrap_or_else(|_| Err(late()))
}

async fn through(
    jump: &Settings,
    target: &Settings,
) -> Result<(Box<dyn Stream>, Carrier), Failure> {
    let shared = &jump.network.ssh;
    let link = shared.jump(jump).await.map_err(|mut failure| {
        failure.reason().insert_str(0, &format!("at the jump host for {}: ", target.host));
        // The jump host's own connection has backed off already.
        if let Failure::Crowded(reason) = failure { Failure::Transient(reason) } else { failure }
    })?;
    let error = match timeout(target.timeout, link.tunnel(&target.host, target.port)).await {
        Ok(Ok(tunnel)) => return Ok((Box::new(tunnel), Carrier::Jump { _link: link })),
        Ok(Err(error)) => error.to_string(),
        Err(_) => {
            shared.forget_jump(jump).await;
            format!("no answer within {:?}", target.timeout)
        }
    };
    Err(Failure::Transient(format!(
        "the jump host {} cannot connect to {}: {error}. Check that the host is up, and \
         AllowTcpForwarding on the jump host",
        jump.host,
        target.place()
    )))
}

fn spawn(command: &str) -> io::Result<(Box<dyn Stream>, Carrier)> {
    let mut shell = Command::new("/bin/sh");
    // It may ask on the terminal, and so shares its Ctrl-C, which must not cut the connection.
    shell.arg("-c").arg(format!("trap '' INT; exec {command}")).kill_on_drop(true);
    let mut process =
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let pipes = (process.stdin.take(), process.stdout.take(), process.stderr.take());
    let (Some(stdin), Some(stdout), Some(mut stderr)) = pipes else {
        return Err(io::Error::other("a pipe is missing"));
    };
    let stderr = tokio::spawn(async move {
        let mut said = Vec::new();
        _ = (&mut stderr).take(4096).read_to_end(&mut said).await;
        _ = tokio::io::copy(&mut stderr, &mut tokio::io::sink()).await;
        said
    });
    Ok((Box::new(tokio::io::join(stdout, stdin)), Carrier::Command { _process: process, stderr }))
}

/// A socket that acknowledges at once. Until its first command starts, and always on a jump host,
/// sshd holds small packets back for an acknowledgement that Linux would delay by 40 ms.
struct PromptSocket(TcpStream);

impl AsyncRead for PromptSocket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let result = Pin::new(&mut self.0).poll_read(cx, buffer);
        // The kernel keeps turning this off again.
        #[cfg(target_os = "linux")]
        if result.is_ready() {
            _ = self.0.set_quickack(true);
        }
        result
    }
}

impl AsyncWrite for PromptSocket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(cx)
    }
}
