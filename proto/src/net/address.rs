//! Addresses, to listen on or to reach.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

use crate::WORKER_PORT;

/// Where to listen.
#[derive(Clone, Copy)]
pub enum Address {
    /// An interface and a port.
    Whole(SocketAddr),
    /// The command chooses the interfaces, as it does with no address at all.
    Port(u16),
}

impl Address {
    /// The whole address, where a bare port is on the `usual` interface.
    pub fn on(self, usual: impl Into<IpAddr>) -> SocketAddr {
        match self {
            Self::Whole(address) => address,
            Self::Port(port) => SocketAddr::new(usual.into(), port),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(address) => address.fmt(f),
            Self::Port(port) => port.fmt(f),
        }
    }
}

/// A port alone, as `7708` or `:7708`.
fn parse_port(text: &str) -> Option<u16> {
    text.strip_prefix(':').unwrap_or(text).parse().ok()
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some(port) = parse_port(text) {
            return Ok(Self::Port(port));
        }
        if let Ok(address) = text.replacen("localhost:", "127.0.0.1:", 1).parse() {
            return Ok(Self::Whole(address));
        }
        parse_zoned(text, None)
            .ok_or("an address is PORT or IP:PORT, such as 127.0.0.1:7707")?
            .map(Self::Whole)
    }
}

/// An IPv6 address on a named interface, such as `[fe80::2%eth0]:7707`. `None` if it is not one.
fn parse_zoned(text: &str, usual_port: Option<u16>) -> Option<Result<SocketAddr, String>> {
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

/// Reads a worker's address. Adds the usual port to a bare host, and this machine to a bare port.
pub fn parse_worker(text: &str) -> Result<String, String> {
    let is_host = |host: &str| {
        (1..=255).contains(&host.len())
            && host
                .chars()
                .all(|sign| sign.is_ascii_alphanumeric() || "-._".contains(sign))
    };
    if let Some(port) = parse_port(text) {
        return Ok(format!("127.0.0.1:{port}"));
    }
    if let Some(address) = parse_zoned(text, Some(WORKER_PORT)) {
        return address.map(|address| address.to_string());
    }
    if let Ok(ip) = text.trim_start_matches('[').trim_end_matches(']').parse() {
        return Ok(SocketAddr::new(ip, WORKER_PORT).to_string());
    }
    match text.rsplit_once(':') {
        _ if text.parse::<SocketAddr>().is_ok() => Ok(text.into()),
        Some((host, port)) if is_host(host) && port.parse::<u16>().is_ok() => Ok(text.into()),
        None if is_host(text) => Ok(format!("{text}:{WORKER_PORT}")),
        _ => Err(format!(
            "a worker is HOST:PORT, such as laptop.local:{WORKER_PORT}"
        )),
    }
}
