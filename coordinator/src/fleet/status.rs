//! What is known about a worker.

use serde::Serialize;

/// A worker that was named, found or remembered.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WorkerStatus {
    /// Where it is, or the name that it was asked for by.
    pub address: String,
    /// What it says of itself, if it answered.
    #[serde(flatten)]
    pub profile: Option<Profile>,
    /// Its name when it last answered, if it does not now.
    #[serde(rename = "name", skip_serializing_if = "Option::is_none")]
    pub last_name: Option<String>,
    /// Why it cannot be used, if it cannot.
    pub trouble: Option<WorkerError>,
    /// What to do about that.
    pub remedy: Option<&'static str>,
    /// Tasks that it has done for this coordinator.
    pub tasks: u64,
}

impl WorkerStatus {
    pub(super) fn name(&self) -> Option<&str> {
        self.profile.as_ref().map(|profile| &*profile.name)
    }
}

/// A worker's description of itself.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// Its name, with nothing in it that could control a terminal.
    pub name: String,
    /// Tasks that it runs at once.
    pub threads: usize,
    /// Its instruction set.
    pub kernel: String,
    /// Simulated moves a second on one of its threads.
    pub moves_per_second: f64,
    /// Its release.
    pub version: String,
    /// The time that a call and its answer took.
    pub round_trip_ms: f64,
}

/// Why a worker cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WorkerError {
    /// Its name does not resolve.
    #[error("unknown name")]
    UnknownName,
    /// Nothing answers there.
    #[error("unreachable")]
    Unreachable,
    /// It holds another join code, or none.
    #[error("wrong code")]
    WrongCode,
    /// It refuses plain gRPC, and this machine holds no code.
    #[error("needs a join code")]
    NeedsCode,
    /// Its protocol or search differs.
    #[error("other version")]
    OtherVersion,
    /// It failed a spot check, or sent a malformed result.
    #[error("gave wrong results")]
    WrongResults,
    /// It is a laptop that is unplugged.
    #[error("on battery")]
    OnBattery,
}

impl WorkerError {
    /// What to do about it.
    pub fn remedy(self) -> &'static str {
        self.remedy_on(std::env::consts::OS)
    }

    fn remedy_on(self, system: &str) -> &'static str {
        match self {
            Self::Unreachable if system == "macos" => {
                "allow this terminal in System Settings > Privacy & Security > Local Network; then check that the machine is awake, that `drop7 worker` runs there, and that its firewall allows the port"
            }
            Self::UnknownName => "check the spelling, or give its IP address",
            Self::Unreachable => {
                "check that the machine is awake, that `drop7 worker` runs there, and that its firewall allows the port"
            }
            Self::WrongCode => {
                "run `drop7 pair` here, and restart that worker with `--code` and the code shown"
            }
            Self::NeedsCode => {
                "set DROP7_CODE to that worker's code, or run `drop7 pair` here and give it the new one"
            }
            Self::OtherVersion => "install the same drop7 release on both machines",
            Self::WrongResults => "reinstall drop7 there, and test that machine's memory",
            Self::OnBattery => "plug it in, or start its worker with --on-battery",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_mac_is_told_of_local_network_privacy() {
        let names_it = |system| {
            WorkerError::Unreachable
                .remedy_on(system)
                .contains("Local Network")
        };
        assert!(names_it("macos") && !names_it("linux"));
    }
}
