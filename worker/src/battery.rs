//! Notices when a laptop is unplugged.

use std::fs::{self, DirEntry};
use std::time::Duration;

use starship_battery::{Manager, State};
use tokio::sync::watch;
use tracing::info;

const LOOK_EVERY: Duration = Duration::from_secs(2);

/// Whether the machine runs on its battery. It is kept up to date for as long as anyone holds it.
#[derive(Clone)]
pub(crate) struct Battery(watch::Receiver<bool>);

impl Battery {
    /// One that always says no.
    pub(crate) fn ignored() -> Self {
        Self(watch::channel(false).1)
    }

    pub(crate) fn watched() -> Self {
        let (sender, receiver) = watch::channel(false);
        look(&sender);
        // A battery's controller can take long enough to answer to hold up a ping.
        std::thread::spawn(move || {
            while !sender.is_closed() {
                std::thread::sleep(LOOK_EVERY);
                look(&sender);
            }
        });
        Self(receiver)
    }

    pub(crate) fn is_in_use(&self) -> bool {
        *self.0.borrow()
    }

    /// Completes once the machine is unplugged.
    pub(crate) async fn comes_into_use(&mut self) {
        if self.0.wait_for(|&is_in_use| is_in_use).await.is_err() {
            std::future::pending().await
        }
    }
}

fn look(is_in_use: &watch::Sender<bool>) {
    let now = is_discharging() && !has_adapter_online();
    match (is_in_use.send_replace(now), now) {
        (false, true) => info!("on battery: paused until this machine is plugged in"),
        (true, false) => info!("plugged in: taking work again"),
        _ => {}
    }
}

/// A machine that cannot tell counts as plugged in.
fn is_discharging() -> bool {
    let batteries = Manager::new().and_then(|manager| manager.batteries());
    batteries.is_ok_and(|batteries| {
        batteries.flatten().any(|battery| match battery.state() {
            State::Discharging => true,
            // Windows says this of a battery that is nearly flat, unless it is charging.
            State::Empty => cfg!(windows),
            _ => false,
        })
    })
}

/// Under a charge limit, Linux says that a battery discharges even while the laptop is plugged in.
fn has_adapter_online() -> bool {
    let is_online = |supply: DirEntry| {
        let fact = |name| fs::read_to_string(supply.path().join(name)).unwrap_or_default();
        // A mouse or a stylus has a supply of its own, whose scope is that device.
        matches!(fact("online").trim(), "1" | "2")
            && fact("type").trim() != "Battery"
            && fact("scope").trim() != "Device"
    };
    cfg!(target_os = "linux")
        && fs::read_dir("/sys/class/power_supply")
            .is_ok_and(|supplies| supplies.flatten().any(is_online))
}
