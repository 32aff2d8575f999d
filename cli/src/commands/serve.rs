//! `drop7 serve`

use std::net::Ipv4Addr;

use clap::Args;
use drop7_proto::{GrpcListener, JoinCode, ListenError};
use drop7_session::MAX_TIME;
use drop7_web::{PageError, Server};
use tracing::{info, warn};

use crate::failure::{bad_input, listen_failure};
use crate::flags::{Address, ClusterFlags, SearchFlags};
use crate::invitation::invitation;
use crate::output::print;
use crate::{config, interrupt};

const PAGE_PORT: u16 = 7777;
const GRPC_PORT: u16 = 7778;

/// Serve the page, and gRPC for other programs
#[derive(Args)]
#[command(after_help = "Example, to use it on a phone:\n  drop7 serve --lan")]
pub(crate) struct Serve {
    /// The page's address [default: port 7777, on loopback unless --lan]
    #[arg(long, value_name = "ADDR")]
    listen: Option<Address>,
    /// Open the page to the home network, behind a link with a secret, and print a QR code
    #[arg(long)]
    lan: bool,
    /// Give the page a new link, which shuts out those who have the old one
    #[arg(long, requires = "lan")]
    new_link: bool,
    /// The gRPC address [default: 127.0.0.1:7778]
    #[arg(long, value_name = "ADDR")]
    grpc_listen: Option<Address>,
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
        let address = self.listen.unwrap_or(Address::Port(PAGE_PORT)).on(ip);
        let token = self
            .lan
            .then(|| config::token("page-link.json", self.new_link))
            .transpose()?;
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
                .serve(grpc, cluster, settings, config::library().ok(), async {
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
            .unwrap_or(Address::Port(GRPC_PORT))
            .on(Ipv4Addr::LOCALHOST);
        match GrpcListener::bind(address, code, self.insecure) {
            Err(error) if self.grpc_listen.is_none() => {
                warn!("serving no gRPC: {error} with --grpc-listen");
                Ok(None)
            }
            bound => bound.map(Some),
        }
    }
}
