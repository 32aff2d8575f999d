//! The join code, a household's shared secret.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use data_encoding::{Encoding, Specification};
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

/// 104 bits. A certificate lets anyone guess offline, so a code is never a chosen password.
const SECRET_BYTES: usize = 13;
const CHECK_BYTES: usize = 2;

/// Crockford's base 32, which forgives letter case and look-alikes.
static BASE32: LazyLock<Encoding> = LazyLock::new(|| {
    let mut base32 = Specification::new();
    base32.symbols = "0123456789ABCDEFGHJKMNPQRSTVWXYZ".into();
    base32.translate.from = "abcdefghjkmnpqrstvwxyzoOiIlL".into();
    base32.translate.to = "ABCDEFGHJKMNPQRSTVWXYZ001111".into();
    base32.ignore = "- \t\r\n".into();
    base32.encoding().expect("the alphabet is valid")
});

/// The secret that both ends of a channel must hold. It has no `Display`, so it cannot be logged
/// by accident.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct JoinCode(pub(crate) [u8; SECRET_BYTES]);

/// The text is not a join code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("that join code is mistyped; `drop7 pair` on the asking machine shows the right one")]
pub struct BadJoinCode;

impl JoinCode {
    /// A new code from the system's random source.
    pub fn generate() -> std::io::Result<Self> {
        let mut secret = [0; SECRET_BYTES];
        getrandom::fill(&mut secret)?;
        Ok(Self(secret))
    }

    /// The code as people type it: six groups of four signs.
    pub fn reveal(&self) -> String {
        let signs = BASE32.encode(&self.with_check());
        let groups: Vec<&str> = (0..signs.len())
            .step_by(4)
            .map(|at| &signs[at..at + 4])
            .collect();
        groups.join("-")
    }

    fn with_check(&self) -> Vec<u8> {
        [&self.0, &digest(&SHA256, &self.0).as_ref()[..CHECK_BYTES]].concat()
    }
}

impl FromStr for JoinCode {
    type Err = BadJoinCode;

    fn from_str(text: &str) -> Result<Self, BadJoinCode> {
        let bytes = BASE32.decode(text.as_bytes()).map_err(|_| BadJoinCode)?;
        let code = Self(*bytes.first_chunk().ok_or(BadJoinCode)?);
        (code.with_check() == bytes)
            .then_some(code)
            .ok_or(BadJoinCode)
    }
}

impl fmt::Debug for JoinCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JoinCode(hidden)")
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    code: String,
}

impl TryFrom<Stored> for JoinCode {
    type Error = BadJoinCode;

    fn try_from(stored: Stored) -> Result<Self, BadJoinCode> {
        stored.code.parse()
    }
}

impl From<JoinCode> for Stored {
    fn from(code: JoinCode) -> Self {
        Self {
            code: code.reveal(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_survives_careless_typing() {
        let code = JoinCode::generate().unwrap();
        let typed = code
            .reveal()
            .to_lowercase()
            .replace('-', " ")
            .replace('0', "o")
            .replace('1', "l");
        assert_eq!(typed.parse(), Ok(code));
    }

    #[test]
    fn a_slip_or_a_chosen_password_is_refused() {
        let text = JoinCode([7; SECRET_BYTES]).reveal();
        assert_eq!(
            text.replacen('0', "2", 1).parse::<JoinCode>(),
            Err(BadJoinCode)
        );
        assert_eq!(text[..19].parse::<JoinCode>(), Err(BadJoinCode));
        assert_eq!("hunter2".parse::<JoinCode>(), Err(BadJoinCode));
    }
}
