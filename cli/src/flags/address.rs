//! Addresses to listen on.

use std::net::SocketAddr;

pub(crate) fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
    text.replacen("localhost:", "127.0.0.1:", 1)
        .parse()
        .map_err(|_| "an address is IP:PORT, such as 127.0.0.1:7707")
}
