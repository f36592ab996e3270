//! An address with a prefix length, as plain integers so that both versions share the arithmetic.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::Value;

pub const V4: u32 = 32;
pub const V6: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Net {
    /// The length of an address: [`V4`] or [`V6`].
    pub bits: u32,
    pub address: u128,
    pub prefix: u32,
}

impl Net {
    /// Reads `address`, `address/prefix`, `address/netmask` or `address/hostmask`.
    pub fn parse(text: &str) -> Option<Self> {
        let Some((address, mask)) = text.split_once('/') else { return Self::parse_address(text) };
        let net = Self::parse_address(address)?;
        let prefix = mask.parse().ok().or_else(|| {
            let mask = Self::parse_address(mask).filter(|mask| mask.bits == net.bits)?;
            mask.as_netmask().or_else(|| mask.as_hostmask())
        });
        net.with_prefix(prefix?)
    }

    pub fn parse_address(text: &str) -> Option<Self> {
        let (bits, address) = match text.parse().ok()? {
            IpAddr::V4(address) => (V4, address.to_bits().into()),
            IpAddr::V6(address) => (V6, address.to_bits()),
        };
        Some(Self { bits, address, prefix: bits })
    }

    /// Also reads an address written as one number. `bits` admits only one version.
    pub fn parse_or_number(text: &str, bits: Option<u32>) -> Option<Self> {
        let is_wanted = |net: &Self| bits.is_none_or(|bits| bits == net.bits);
        let (number, prefix) = text.split_once('/').map_or((text, None), |(n, p)| (n, Some(p)));
        let Some(address) = number.parse().ok().filter(|_| !number.starts_with('+')) else {
            return Self::parse(text).filter(is_wanted);
        };
        let in_version = |bits| {
            let prefix = prefix.map_or(Some(bits), |prefix| prefix.parse().ok())?;
            Self { bits, address: 0, prefix: 0 }.at(address)?.with_prefix(prefix)
        };
        match bits {
            Some(bits) if prefix.is_none() => in_version(bits),
            _ => in_version(V4).or_else(|| in_version(V6)).filter(is_wanted),
        }
    }

    pub fn of(value: &Value) -> Option<Self> {
        Self::parse_or_number(&value.to_string(), None)
    }

    pub fn with_prefix(self, prefix: u32) -> Option<Self> {
        (prefix <= self.bits).then_some(Self { prefix, ..self })
    }

    /// Another address with the same prefix length, if this version has it.
    pub fn at(self, address: u128) -> Option<Self> {
        (address <= ones(self.bits)).then_some(Self { address, ..self })
    }

    pub fn moved_by(self, offset: i128) -> Option<Self> {
        self.at(self.address.checked_add_signed(offset)?)
    }

    /// Also the size of the network, less one.
    pub fn hostmask(self) -> u128 {
        ones(self.bits - self.prefix)
    }

    pub fn netmask(self) -> u128 {
        ones(self.bits) ^ self.hostmask()
    }

    pub fn first(self) -> u128 {
        self.address & self.netmask()
    }

    pub fn last(self) -> u128 {
        self.address | self.hostmask()
    }

    pub fn network(self) -> Self {
        Self { address: self.first(), ..self }
    }

    pub fn is_single(self) -> bool {
        self.prefix == self.bits
    }

    /// Whether this names a network and not a host in it.
    pub fn is_network(self) -> bool {
        !self.is_single() && self.address == self.first()
    }

    /// The first and last address that a host may have. A network of two has no reserved ones.
    pub fn usable(self) -> Option<(u128, u128)> {
        match self.hostmask() {
            0 => None,
            1 => Some((self.first(), self.last())),
            _ => Some((self.first() + 1, self.last() - 1)),
        }
    }

    pub fn is_usable(self, address: u128) -> bool {
        self.usable().is_some_and(|(first, last)| (first..=last).contains(&address))
    }

    /// The address at an index, which counts from the end if it is negative.
    pub fn nth(self, index: i128) -> Option<Self> {
        self.at(self.first() + position(index, self.hostmask())?)
    }

    pub fn contains(self, other: Self) -> bool {
        self.bits == other.bits && self.first() <= other.first() && other.last() <= self.last()
    }

    /// Whether one of the networks in a list, with spaces between them, contains this one.
    pub fn is_in(self, networks: &str) -> bool {
        networks.split_whitespace().filter_map(Self::parse).any(|network| network.contains(self))
    }

    /// The prefix length that the address stands for, if it is a netmask.
    pub fn as_netmask(self) -> Option<u32> {
        self.at(ones(self.bits) ^ self.address)?.as_hostmask()
    }

    pub fn as_hostmask(self) -> Option<u32> {
        let count = self.address.count_ones();
        (self.address == ones(count)).then(|| self.bits - count)
    }

    /// The address alone.
    pub fn ip(self) -> String {
        self.show(self.address)
    }

    /// A number as an address of this version, spelled as the C library does.
    pub fn show(self, address: u128) -> String {
        match (self.bits, u32::try_from(address)) {
            (V4, _) => Ipv4Addr::from_bits(address as u32).to_string(),
            (_, Ok(low @ 0x1_0000..)) => format!("::{}", Ipv4Addr::from_bits(low)),
            _ => Ipv6Addr::from_bits(address).to_string(),
        }
    }
}

impl fmt::Display for Net {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.ip(), self.prefix)
    }
}

impl From<Net> for Value {
    fn from(net: Net) -> Self {
        net.to_string().into()
    }
}

/// A number with this many bits set.
pub fn ones(count: u32) -> u128 {
    u128::MAX.checked_shr(V6 - count).unwrap_or(0)
}

/// A Python index as a position from 0 to `last`.
pub fn position(index: i128, last: u128) -> Option<u128> {
    let distance = index.unsigned_abs();
    if index < 0 { last.checked_sub(distance - 1) } else { (distance <= last).then_some(distance) }
}

/// The upper half of IPv6 does not fit a [`Value::Int`], and is given as text.
pub fn integer(number: u128) -> Value {
    i128::try_from(number).map_or_else(|_| number.to_string().into(), Value::Int)
}

/// One more than `last`.
pub fn count(last: u128) -> Value {
    last.checked_add(1).map_or_else(|| "340282366920938463463374607431768211456".into(), integer)
}
