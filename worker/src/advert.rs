//! Tells the local network that a worker is here.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use drop7_proto::MDNS_SERVICE;
use mdns_sd::{IfKind, ServiceDaemon, ServiceInfo};

/// An mDNS record, withdrawn when this is dropped.
pub(crate) struct Advert {
    daemon: ServiceDaemon,
    name: String,
}

impl Advert {
    /// Advertises only on the interfaces where `address` listens.
    pub(crate) fn publish(id: u64, address: SocketAddr) -> mdns_sd::Result<Self> {
        let daemon = ServiceDaemon::new()?;
        let label = format!("drop7-{id:016x}");
        let host = format!("{label}.local.");
        let no_properties: &[(&str, &str)] = &[];
        let record = |addresses: &[IpAddr]| {
            ServiceInfo::new(
                MDNS_SERVICE,
                &label,
                &host,
                addresses,
                address.port(),
                no_properties,
            )
        };
        let mut record = if address.ip().is_unspecified() {
            daemon.disable_interface(vec![IfKind::IPv6, IfKind::LoopbackV4])?;
            record(&[])?.enable_addr_auto()
        } else {
            daemon.disable_interface(IfKind::All)?;
            daemon.enable_interface(address.ip())?;
            record(&[address.ip()])?
        };
        // The name is random, so probing for a clash would only delay it.
        record.set_requires_probe(false);
        let name = record.get_fullname().to_owned();
        daemon.register(record)?;
        Ok(Self { daemon, name })
    }
}

impl Drop for Advert {
    fn drop(&mut self) {
        if let Ok(done) = self.daemon.unregister(&self.name) {
            let _ = done.recv_timeout(Duration::from_millis(200));
        }
        let _ = self.daemon.shutdown();
    }
}
