//! Chooses the worker's port.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::ops::Range;

use drop7_proto::{GrpcListener, JoinCode, ListenError, WORKER_PORT};

/// The ports that further workers try in turn, so that each has the same one after a restart. The
/// two that follow the usual port are left for metrics and browsers.
const SPARE_PORTS: Range<u16> = WORKER_PORT + 3..WORKER_PORT + 67;

/// Where a worker listens. Unless an address is given, that is on every interface if it has a code
/// or is insecure, and otherwise on loopback.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listen {
    /// On the usual port. If that is taken, a worker with a code takes another, since it can be found there.
    Anywhere,
    /// On this port.
    Port(u16),
    /// At this address.
    Address(SocketAddr),
}

impl Listen {
    pub(crate) fn bind(
        self,
        code: Option<JoinCode>,
        is_insecure: bool,
    ) -> Result<GrpcListener, ListenError> {
        let bind = |address| GrpcListener::bind(address, code.clone(), is_insecure);
        let bind_port = |port: u16| {
            if code.is_none() && !is_insecure {
                return bind((Ipv4Addr::LOCALHOST, port).into());
            }
            // Some machines have no IPv6.
            bind((Ipv6Addr::UNSPECIFIED, port).into())
                .or_else(|_| bind((Ipv4Addr::UNSPECIFIED, port).into()))
        };
        match self {
            Self::Address(address) => bind(address),
            Self::Port(port) => bind_port(port),
            Self::Anywhere => bind_port(WORKER_PORT).or_else(|error| {
                let is_taken = matches!(&error, ListenError::Bind(_, cause) if cause.kind() == ErrorKind::AddrInUse);
                let mut spare = SPARE_PORTS.filter(|_| is_taken && code.is_some());
                spare.find_map(|port| bind_port(port).ok()).ok_or(error)
            }),
        }
    }
}
