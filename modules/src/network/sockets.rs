//! A TCP port as a host sees it: whether it answers, and who is connected to it.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use converge_host::read::{Content, Probe};
use converge_host::transport::Tunnel;
use converge_host::{Command, Reader};
use converge_lang::regex::Regex;
use tokio::io::AsyncReadExt;
use tokio::time::timeout;

use crate::prelude::*;

/// For a host that forbids forwarding. `$1` and `$2` are the place, `$3` is the patience, and with
/// `$4` it prints what the server says meanwhile. Status 0 means that it connected.
const CONNECT: &str = r#"if command -v bash >/dev/null; then
    exec timeout $(($3 * 2)) bash -c 'exec 3<>"/dev/tcp/$1/$2" && { [ -z "$4" ] || timeout "$3" cat <&3; true; }' - "$@"
fi
command -v nc >/dev/null || exit 127
nc -z -w "$3" "$1" "$2" || exit 1
[ -z "$4" ] || sleep "$3" | nc -w "$3" "$1" "$2"
true"#;
const RESOLVE: &str = r#"for name do getent ahosts "$name"; done"#;
const LONGEST_GREETING: usize = 1024 * 1024;

/// By the kernel's numbers, from 1.
const STATES: [&str; 11] = [
    "ESTABLISHED",
    "SYN_SENT",
    "SYN_RECV",
    "FIN_WAIT1",
    "FIN_WAIT2",
    "TIME_WAIT",
    "CLOSE",
    "CLOSE_WAIT",
    "LAST_ACK",
    "LISTEN",
    "CLOSING",
];

pub struct Port<'a> {
    pub host: &'a Reader,
    pub name: &'a str,
    pub number: u16,
}

impl Port<'_> {
    /// Whether it takes a connection within `patience`, and then says what `pattern` looks for
    /// before `listening` is over.
    pub async fn answers(
        &self,
        patience: Duration,
        pattern: Option<&Regex>,
        listening: Duration,
    ) -> Result<bool> {
        self.host.login().await?;
        let Ok(tunnel) = timeout(patience, self.host.connect_tcp(self.name, self.number)).await
        else {
            return Ok(false);
        };
        let (mut stream, pattern) = match (tunnel?, pattern) {
            (Tunnel::Refused(_), _) => return Ok(false),
            (Tunnel::Forbidden, _) => return self.answers_a_program(patience, pattern).await,
            (Tunnel::Open(_), None) => return Ok(true),
            (Tunnel::Open(stream), Some(pattern)) => (stream, pattern),
        };
        let listen = async {
            let mut said = Vec::new();
            while said.len() < LONGEST_GREETING
                && matches!(stream.read_buf(&mut said).await, Ok(1..))
            {
                if pattern.is_found(&String::from_utf8_lossy(&said))? {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        timeout(listening, listen).await.unwrap_or(Ok(false))
    }

    async fn answers_a_program(&self, patience: Duration, pattern: Option<&Regex>) -> Result<bool> {
        let arguments =
            [self.name.to_owned(), self.number.to_string(), patience.as_secs().max(1).to_string()];
        let command = Command::script(CONNECT).args(arguments).flag("listen", pattern.is_some());
        let output = self.host.read(Probe(command)).await?;
        if output.status == 127 {
            return Err(Failure::new(
                "trying a port needs bash or nc on the host, or `AllowTcpForwarding` in its sshd_config",
            ));
        }
        Ok(output.succeeded() && pattern.map_or(Ok(true), |p| p.is_found(&output.stdout_text()))?)
    }

    /// Whether it has a connection in one of these states, from a peer that is not `excluded`.
    pub async fn is_busy(&self, states: &[String], excluded: &[String]) -> Result<bool> {
        if let Some(unknown) = states.iter().find(|state| !STATES.contains(&state.as_str())) {
            return Err(Failure::new(format!(
                "unknown active_connection_state ({unknown}) defined"
            )));
        }
        let own = self.resolve(&[self.name.to_owned()]).await?;
        let excluded = self.resolve(excluded).await?;
        let tables = ["/proc/net/tcp", "/proc/net/tcp6"].map(|path| Content(path.into()));
        let tables: Vec<u8> =
            self.host.read(Vec::from(tables)).await?.into_iter().flatten().flatten().collect();
        let tables = String::from_utf8_lossy(&tables);
        Ok(tables.lines().filter_map(connection).any(|((local, port), peer, state)| {
            port == self.number
                && states.iter().any(|wanted| wanted == state)
                && own.iter().any(|own| own.is_unspecified() || *own == local)
                && !excluded.contains(&peer)
        }))
    }

    async fn resolve(&self, names: &[String]) -> Result<Vec<IpAddr>> {
        if let Ok(addresses) = names.iter().map(|name| name.parse()).collect() {
            return Ok(addresses);
        }
        let output = self.host.read(Probe(Command::script(RESOLVE).args(names))).await?;
        let text = output.require(format!("resolve {}", names.join(", ")))?.stdout_text();
        Ok(text.split_whitespace().filter_map(|word| word.parse().ok()).collect())
    }
}

/// The local end, the peer's address and the state, from a line of `/proc/net/tcp`.
fn connection(line: &str) -> Option<((IpAddr, u16), IpAddr, &'static str)> {
    let mut fields = line.split_whitespace().skip(1);
    let (local, peer) = (end(fields.next()?)?, end(fields.next()?)?);
    let state = usize::from_str_radix(fields.next()?, 16).ok()?.checked_sub(1)?;
    Some((local, peer.0, STATES.get(state)?))
}

/// The address is written as 32-bit words in the host's byte order, taken to be little-endian.
fn end(text: &str) -> Option<(IpAddr, u16)> {
    let (address, port) = text.split_once(':')?;
    let mut bytes = hex::decode(address).ok()?;
    bytes.chunks_mut(4).for_each(<[u8]>::reverse);
    let address = match <[u8; 4]>::try_from(&bytes[..]) {
        Ok(octets) => Ipv4Addr::from(octets).into(),
        Err(_) => Ipv6Addr::from(<[u8; 16]>::try_from(bytes).ok()?).to_canonical(),
    };
    Some((address, u16::from_str_radix(port, 16).ok()?))
}
