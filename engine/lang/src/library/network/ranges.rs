//! IANA's special-purpose address ranges.

use super::net::Net;

pub const LOOPBACK: &str = "127.0.0.0/8 ::1";
pub const LINK_LOCAL: &str = "169.254.0.0/16 fe80::/10";
pub const MULTICAST: &str = "224.0.0.0/4 ff00::/8";
pub const IPV4_MAPPED: &str = "::ffff:0:0/96";
pub const SIX_TO_FOUR: &str = "2002::/16";
pub const TEREDO: &str = "2001::/32";
/// For carriers' address translation: neither private nor public.
pub const SHARED: &str = "100.64.0.0/10";
pub const RESERVED: &str =
    "240.0.0.0/4 ::/3 4000::/2 8000::/2 c000::/3 e000::/4 f000::/5 f800::/6 fe00::/9";

const NOT_GLOBAL: &str = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 \
    172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 \
    203.0.113.0/24 240.0.0.0/4 ::/127 ::ffff:0:0/96 64:ff9b:1::/48 100::/64 2001::/23 \
    2001:db8::/32 2002::/16 fc00::/7 fe80::/10";
const GLOBAL_ANYWAY: &str = "192.0.0.9 192.0.0.10 2001:1::1 2001:1::2 2001:3::/32 \
    2001:4:112::/48 2001:20::/28 2001:30::/28";

/// Whether the address can be reached from the internet.
pub fn is_global(address: Net) -> bool {
    !address.is_in(NOT_GLOBAL) || address.is_in(GLOBAL_ANYWAY)
}
