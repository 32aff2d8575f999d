//! Addresses, to listen on or to reach.

use std::net::{Ipv6Addr, SocketAddr, ToSocketAddrs};

pub(crate) fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let plain = text.replacen("localhost:", "127.0.0.1:", 1).parse().ok();
    let address = plain.map(Ok).or_else(|| parse_zoned(text, None));
    address.unwrap_or_else(|| Err("an address is IP:PORT, such as 127.0.0.1:7707".into()))
}

/// An IPv6 address on a named interface, such as `[fe80::2%eth0]:7707`. `None` if it is not one.
pub(super) fn parse_zoned(
    text: &str,
    usual_port: Option<u16>,
) -> Option<Result<SocketAddr, String>> {
    let (host, port) = match text.rsplit_once("]:") {
        Some((host, port)) => (host, port.parse().ok()?),
        None => (text.trim_end_matches(']'), usual_port?),
    };
    let host = host.trim_start_matches('[');
    let (ip, zone) = host.split_once('%')?;
    ip.parse::<Ipv6Addr>().ok()?;
    // The system turns the name into a number, and asks no server.
    let address = (host, port)
        .to_socket_addrs()
        .ok()
        .and_then(|mut found| found.next());
    Some(address.ok_or_else(|| format!("this machine has no interface {zone:?} for that address")))
}
