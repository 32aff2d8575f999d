//! The link to a page, and its QR code.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use drop7_proto::Token;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

pub(crate) fn invitation(address: SocketAddr, token: Option<&Token>) -> anyhow::Result<String> {
    let Some(token) = token else {
        return Ok(format!("Open http://{address}/"));
    };
    let ips = if address.ip().is_unspecified() {
        own_addresses()?
    } else {
        vec![address.ip()]
    };
    let mut hosts = Vec::from_iter(
        ips.iter()
            .map(|&ip| SocketAddr::new(ip, address.port()).to_string()),
    );
    if !address.ip().is_loopback() {
        hosts.extend(local_name().map(|name| format!("{name}:{}", address.port())));
    }
    let links = Vec::from_iter(
        hosts
            .iter()
            .map(|host| format!("http://{host}/{}", token.query())),
    );
    // Most terminals draw light on dark.
    let code = QrCode::new(&links[0])?
        .render()
        .dark_color(Dense1x2::Light)
        .light_color(Dense1x2::Dark)
        .build();
    Ok(format!(
        "{code}\nScan this, or open {}",
        links.join("\n          or ")
    ))
}

/// This machine's name under mDNS. It outlasts a change of address, and some Safaris open a
/// WebSocket only to a name.
fn local_name() -> Option<String> {
    let host = gethostname::gethostname().into_string().ok()?;
    let label = host.split('.').next()?.to_ascii_lowercase();
    let is_plain = |sign: char| sign.is_ascii_alphanumeric() || sign == '-';
    (!label.is_empty() && label.chars().all(is_plain)).then(|| format!("{label}.local"))
}

/// The likeliest to be on the home network first, and loopback last.
fn own_addresses() -> std::io::Result<Vec<IpAddr>> {
    let up = if_addrs::get_if_addrs()?
        .into_iter()
        .filter(if_addrs::Interface::is_oper_up);
    let mut ips: Vec<IpAddr> = up.map(|interface| interface.ip()).collect();
    ips.retain(|ip| ip.is_ipv4() && !ip.is_loopback());
    ips.sort_by_key(|ip| {
        ["192.168.", "10."]
            .iter()
            .position(|home| ip.to_string().starts_with(home))
            .unwrap_or(2)
    });
    ips.push(Ipv4Addr::LOCALHOST.into());
    Ok(ips)
}
