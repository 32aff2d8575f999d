//! `drop7 worker --install` and `--uninstall`

use std::ffi::OsString;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use drop7_proto::WORKER_PORT;
use drop7_worker::boot::{self, Installation};

use super::Worker;
use crate::config;
use crate::failure::bad_input;
use crate::flags::Address;
use crate::invitation::invitation;
use crate::output::print;

impl Worker {
    pub(super) fn install(&self) -> anyhow::Result<()> {
        self.threads()?;
        if self.addresses().iter().any(|address| address.port() < 1024) {
            return Err(bad_input("an installed worker needs ports from 1024 up"));
        }
        if let Some(settings) = &self.service_settings {
            return self.install_with(settings);
        }
        let code = self.code()?.ok_or_else(|| {
            bad_input("an installed worker needs a join code; add --code with the one that `drop7 pair` shows")
        })?;
        let token = self
            .browsers
            .map(|_| config::token(config::BROWSERS_LINK_FILE, self.new_link))
            .transpose()?;
        // The secrets go by file, since anyone can read a command line.
        let settings = tempfile::tempdir()?;
        config::export(settings.path(), code, token.clone())?;
        self.install_with(settings.path())?;
        print(
            "The worker is running, and starts at every boot. `drop7 worker --uninstall` removes it.",
        )?;
        match self.browsers_address() {
            Some(address) => print(invitation(address, token.as_ref())?),
            None => Ok(()),
        }
    }

    fn install_with(&self, settings: &Path) -> anyhow::Result<()> {
        let arguments = self.service_arguments();
        #[cfg(unix)]
        if !boot::is_root() {
            return through_sudo(&[arguments, vec![settings.into(), "--install".into()]].concat());
        }
        let installation = Installation {
            settings,
            arguments,
            addresses: self.addresses(),
        };
        Ok(installation.install()?)
    }

    fn addresses(&self) -> Vec<SocketAddr> {
        let listen = self
            .listen
            .unwrap_or(Address::Port(WORKER_PORT))
            .on(Ipv4Addr::UNSPECIFIED);
        [
            Some(listen),
            self.browsers_address(),
            self.metrics_address(),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// This command as the service runs it, but for the folder that the last flag takes.
    fn service_arguments(&self) -> Vec<OsString> {
        let flags = [
            self.listen.map(|address| format!("--listen={address}")),
            self.metrics.map(|address| format!("--metrics={address}")),
            self.browsers.map(|address| format!("--browsers={address}")),
            self.name.as_ref().map(|name| format!("--name={name}")),
            self.no_mdns.then(|| "--no-mdns".into()),
            self.on_battery.then(|| "--on-battery".into()),
        ];
        let mut arguments = vec!["worker".to_string()];
        arguments.extend(flags.into_iter().flatten());
        arguments.extend(self.machine.arguments());
        arguments.push("--service-settings".into());
        arguments.into_iter().map(OsString::from).collect()
    }
}

pub(super) fn undo() -> anyhow::Result<()> {
    #[cfg(unix)]
    if !boot::is_root() {
        return through_sudo(&["worker".into(), "--uninstall".into()]);
    }
    print(if boot::uninstall()? {
        "The worker is stopped and removed."
    } else {
        "No worker was installed."
    })
}

/// Runs this program again as root. The user does not type `sudo`, since root has neither their
/// join code nor, as a rule, their `PATH`.
#[cfg(unix)]
fn through_sudo(arguments: &[OsString]) -> anyhow::Result<()> {
    use anyhow::Context;

    // Ctrl-C at the prompt ends only sudo, so that the copy of the join code is still removed.
    crate::interrupt::stop_flag()?;
    let status = std::process::Command::new("sudo")
        .arg("--")
        .arg(std::env::current_exe()?)
        .args(arguments)
        .status()
        .context(
            "only root can change services, and `sudo` cannot be run; run this command as root",
        )?;
    anyhow::ensure!(status.success(), "the step that needs root failed");
    Ok(())
}
