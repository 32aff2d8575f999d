//! `drop7 serve`

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use clap::Args;
use drop7_proto::{GrpcListener, JoinCode, ListenError};
use drop7_web::{MAX_TIME, PageError, Server, Token};
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use tracing::{info, warn};

use crate::failure::{bad_input, listen_failure};
use crate::flags::{ClusterFlags, SearchFlags, parse_address};
use crate::output::print;
use crate::{config, interrupt};

const PAGE_PORT: u16 = 7777;
const GRPC_PORT: u16 = 7778;

/// Serve the page, and gRPC for other programs
#[derive(Args)]
#[command(after_help = "Example, to use it on a phone:\n  drop7 serve --lan")]
pub(crate) struct Serve {
    /// The page's address [default: port 7777, on loopback unless --lan]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    listen: Option<SocketAddr>,
    /// Open the page to the home network, behind a random token, and print a QR code
    #[arg(long)]
    lan: bool,
    /// The gRPC address [default: 127.0.0.1:7778]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    grpc_listen: Option<SocketAddr>,
    /// With no join code, serve plain gRPC beyond loopback
    #[arg(long)]
    insecure: bool,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    cluster: ClusterFlags,
}

impl Serve {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let settings = self.search.settings(None)?;
        if settings.time > Some(MAX_TIME) {
            return Err(bad_input(format!(
                "a served search may take at most {MAX_TIME:?}"
            )));
        }
        let ip = if self.lan {
            Ipv4Addr::UNSPECIFIED
        } else {
            Ipv4Addr::LOCALHOST
        };
        let address = self.listen.unwrap_or((ip, PAGE_PORT).into());
        let token = self.lan.then(Token::generate).transpose()?;
        let code = config::code(self.cluster.discovery.code.as_deref())?;
        let cluster = self.cluster.start()?;
        interrupt::serve(async |signal| {
            let server =
                Server::bind(address, token.clone())
                    .await
                    .map_err(|error| match error {
                        PageError::NoToken(_) => bad_input(error),
                        PageError::Listen(error) => listen_failure(error),
                    })?;
            let grpc = self.bind_grpc(code).map_err(listen_failure)?;
            let grpc_address = grpc.as_ref().map(|grpc| grpc.address().to_string());
            info!(page = %server.address(), grpc = grpc_address, "serving");
            print(invitation(server.address(), token.as_ref())?)?;
            server
                .serve(grpc, cluster, settings, async {
                    signal.await.unwrap_or_default()
                })
                .await
                .map_err(listen_failure)
        })?
    }

    /// The page is still of use when a gRPC port that nobody asked for is taken.
    fn bind_grpc(&self, code: Option<JoinCode>) -> Result<Option<GrpcListener>, ListenError> {
        let address = self
            .grpc_listen
            .unwrap_or((Ipv4Addr::LOCALHOST, GRPC_PORT).into());
        match GrpcListener::bind(address, code, self.insecure) {
            Err(error) if self.grpc_listen.is_none() => {
                warn!("serving no gRPC: {error} with --grpc-listen");
                Ok(None)
            }
            bound => bound.map(Some),
        }
    }
}

fn invitation(address: SocketAddr, token: Option<&Token>) -> anyhow::Result<String> {
    let Some(token) = token else {
        return Ok(format!("Open http://{address}/"));
    };
    let ips = if address.ip().is_unspecified() {
        own_addresses()?
    } else {
        vec![address.ip()]
    };
    let links: Vec<String> = ips
        .iter()
        .map(|&ip| {
            format!(
                "http://{}/{}",
                SocketAddr::new(ip, address.port()),
                token.query()
            )
        })
        .collect();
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
