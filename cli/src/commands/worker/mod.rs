//! `drop7 worker`

mod install;

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use drop7_jobs::pool::Machine;
use drop7_proto::{JoinCode, ListenError};
use drop7_worker::{BrowserPort, Listen, Options, lower_priority};

use crate::failure::listen_failure;
use crate::flags::{Address, MachineFlags, kernel};
use crate::invitation::invitation;
use crate::output::print;
use crate::{config, interrupt};

/// Lend this machine's cores to whoever holds the join code
#[derive(Args)]
#[command(
    after_help = "Example, with the code that `drop7 pair` printed on the asking machine:\n  drop7 worker --code CODE --install"
)]
pub(crate) struct Worker {
    /// The join code. It is stored, so give it only once
    #[arg(long)]
    code: Option<String>,
    /// Work in the background from now on, and after every boot, with these flags
    #[arg(long, conflicts_with = "insecure")]
    install: bool,
    /// Undo --install
    #[arg(long, conflicts_with_all = ["install", "code", "listen", "insecure", "metrics", "no_mdns", "on_battery", "name", "browsers", "threads", "table"])]
    uninstall: bool,
    /// The installed worker's settings. With --install, the folder to copy them from
    #[arg(long, value_name = "FOLDER", hide = true)]
    service_settings: Option<PathBuf>,
    /// Where to listen, as PORT or IP:PORT [default: port 7707, on all interfaces with a code and on loopback without]
    #[arg(long, value_name = "ADDR")]
    listen: Option<Address>,
    /// With no code, serve plain gRPC to anyone on the network
    #[arg(long)]
    insecure: bool,
    /// Serve /healthz and /metrics over plain HTTP here
    #[arg(long, value_name = "ADDR")]
    metrics: Option<Address>,
    /// Do not advertise over mDNS
    #[arg(long)]
    no_mdns: bool,
    /// Go on working while a laptop is unplugged
    #[arg(long)]
    on_battery: bool,
    /// Compete with other programs for the processor, instead of yielding to them
    #[arg(long, conflicts_with_all = ["install", "uninstall"])]
    normal_priority: bool,
    /// What coordinators call this worker [default: the host's name]
    #[arg(long)]
    name: Option<String>,
    /// Also serve a page here, such as 0.0.0.0:7709, on which phones and tablets lend their cores. With --threads 0, they do all the work
    #[arg(long, value_name = "ADDR")]
    browsers: Option<Address>,
    /// Give that page a new link, which shuts out those who have the old one
    #[arg(long, requires = "browsers")]
    new_link: bool,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Worker {
    pub(super) fn serves(&self) -> bool {
        !self.install && !self.uninstall
    }

    fn browsers_address(&self) -> Option<SocketAddr> {
        self.browsers
            .map(|address| address.on(Ipv4Addr::UNSPECIFIED))
    }

    fn metrics_address(&self) -> Option<SocketAddr> {
        self.metrics.map(|address| address.on(Ipv4Addr::LOCALHOST))
    }

    /// Says which flag to change, if a port is in use.
    fn explain(&self, error: ListenError) -> anyhow::Error {
        let address = match &error {
            ListenError::Bind(address, cause) if cause.kind() == std::io::ErrorKind::AddrInUse => {
                address
            }
            _ => return listen_failure(error),
        };
        let flag = match Some(*address) {
            taken if taken == self.browsers_address() => "--browsers",
            taken if taken == self.metrics_address() => "--metrics",
            _ => "--listen",
        };
        anyhow::anyhow!(
            "cannot listen on {address}, which is in use; choose another port, such as `{flag} {}`. To change a worker that is installed here, add --install",
            address.port().wrapping_add(1)
        )
    }

    fn invite_browsers(&self, address: SocketAddr) -> anyhow::Result<BrowserPort> {
        let listener = TcpListener::bind(address)
            .map_err(|error| self.explain(ListenError::Bind(address, error)))?;
        let address = listener.local_addr()?;
        let token = config::token(config::BROWSERS_LINK_FILE, self.new_link)?;
        // What a service prints goes to the system's log, which is no place for a secret.
        if self.service_settings.is_none() {
            print(invitation(address, Some(&token))?)?;
        }
        let page = drop7_web::page::routes(drop7_web::page::LENDER, None);
        Ok(BrowserPort {
            listener,
            token,
            page,
        })
    }

    fn threads(&self) -> anyhow::Result<usize> {
        match self.browsers {
            Some(_) => Ok(self.machine.threads.count()),
            None => self.machine.threads.at_least_one(),
        }
    }

    /// The join code. One that came with `--code` is stored.
    fn code(&self) -> anyhow::Result<Option<JoinCode>> {
        let code = config::code(self.code.as_deref())?;
        if self.code.is_some()
            && let Some(code) = &code
        {
            config::store_code(code)?;
        }
        Ok(code)
    }

    pub(super) fn run(&self) -> anyhow::Result<()> {
        if self.install {
            return self.install();
        }
        if self.uninstall {
            return install::undo();
        }
        if let Some(folder) = &self.service_settings {
            config::use_folder(folder);
            #[cfg(windows)]
            drop7_worker::boot::report_to_service_manager();
        }
        self.work()
    }

    fn work(&self) -> anyhow::Result<()> {
        #[cfg(target_os = "linux")]
        if !self.normal_priority
            && let Some(status) = drop7_worker::run_apart()?
        {
            std::process::exit(status.code().unwrap_or(1));
        }
        let threads = self.threads()?;
        let kernel = kernel()?;
        let code = self.code()?;
        let browsers = self
            .browsers_address()
            .map(|address| self.invite_browsers(address));
        let prepare_thread = if self.normal_priority {
            || {}
        } else {
            lower_priority
        };
        let options = Options {
            browsers: browsers.transpose()?,
            takes_tasks: threads > 0,
            works_on_battery: self.on_battery,
            listen: match self.listen {
                None => Listen::Anywhere,
                Some(Address::Port(port)) => Listen::Port(port),
                Some(Address::Whole(address)) => Listen::Address(address),
            },
            code,
            is_insecure: self.insecure,
            advertises: !self.no_mdns,
            metrics: self.metrics_address(),
            name: self.name.clone(),
            machine: Machine::new(threads, kernel, self.machine.table_bytes(), prepare_thread),
            moves_per_second: drop7_jobs::benchmark::moves_per_second(
                kernel,
                Duration::from_millis(5),
                drop7_core::stopwatch::thinking_time,
            ),
        };
        interrupt::serve(|signal| {
            drop7_worker::run(options, async { signal.await.unwrap_or_default() })
        })?
        .map_err(|error| self.explain(error))
    }
}
