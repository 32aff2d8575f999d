//! Mutual TLS from a join code: the code gives a certificate authority, which signs a fresh key.

use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair, KeyUsagePurpose,
};
use ring::hkdf::{HKDF_SHA256, Salt};
use tonic::transport::{Certificate, ClientTlsConfig, Identity, ServerTlsConfig};

use crate::JoinCode;

/// Every holder of the code is equally trusted, so all certificates name the same host.
const HOST: &str = "drop7";
const AUTHORITY: &str = "drop7 household";
/// What comes before the 32-byte seed in a PKCS #8 Ed25519 key (RFC 8410).
const KEY_PREFIX: [u8; 16] = [
    0x30, 0x2e, 2, 1, 0, 0x30, 5, 6, 3, 0x2b, 0x65, 0x70, 4, 0x22, 4, 0x20,
];

impl JoinCode {
    /// Lets in only clients that hold this code.
    pub(crate) fn server_tls(&self) -> ServerTlsConfig {
        let (authority, identity) = self.credentials();
        ServerTlsConfig::new()
            .identity(identity)
            .client_ca_root(authority)
            .timeout(crate::PING_TIMEOUT)
    }

    /// Trusts only servers that hold this code.
    pub fn client_tls(&self) -> ClientTlsConfig {
        let (authority, identity) = self.credentials();
        ClientTlsConfig::new()
            .identity(identity)
            .ca_certificate(authority)
            .domain_name(HOST)
    }

    /// The authority's certificate, and a new certificate and key that it signed, as PEM.
    pub fn pem(&self) -> [String; 3] {
        self.issue().expect("the parameters are fixed and valid")
    }

    /// Whether `pem` is the authority's certificate of some join code.
    pub fn is_authority(pem: &str) -> bool {
        der(pem)
            .windows(AUTHORITY.len())
            .any(|name| name == AUTHORITY.as_bytes())
    }

    fn credentials(&self) -> (Certificate, Identity) {
        let [authority, certificate, key] = self.pem();
        (
            Certificate::from_pem(authority),
            Identity::from_pem(certificate, key),
        )
    }

    fn issue(&self) -> Result<[String; 3], rcgen::Error> {
        let mut seed = [0; 32];
        let secret = Salt::new(HKDF_SHA256, b"drop7 join code").extract(&self.0);
        let derived = secret
            .expand(&[b"authority v1"], HKDF_SHA256)
            .and_then(|key| key.fill(&mut seed));
        derived.map_err(|_| rcgen::Error::RingUnspecified)?;

        let mut params = certificate_for(AUTHORITY, &[])?;
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        let authority_key = KeyPair::try_from([&KEY_PREFIX[..], &seed].concat())?;
        let authority = CertifiedIssuer::self_signed(params, authority_key)?;

        // Python's gRPC cannot shake hands with Ed25519, and OpenSSL cannot read ring's such keys.
        let key = KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
        let mut params = certificate_for(HOST, &[HOST.to_owned()])?;
        params.use_authority_key_identifier_extension = true;
        Ok([
            authority.pem(),
            params.signed_by(&key, &authority)?.pem(),
            key.serialize_pem(),
        ])
    }
}

fn der(pem: &str) -> Vec<u8> {
    let base64: String = pem.lines().filter(|line| !line.starts_with('-')).collect();
    data_encoding::BASE64
        .decode(base64.as_bytes())
        .unwrap_or_default()
}

fn certificate_for(name: &str, hosts: &[String]) -> Result<CertificateParams, rcgen::Error> {
    let mut params = CertificateParams::new(hosts)?;
    params.distinguished_name.push(DnType::CommonName, name);
    // A machine with no clock battery wakes in 1970.
    params.not_before = rcgen::date_time_ymd(1970, 1, 1);
    Ok(params)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn certificates_are_valid_on_a_clock_that_says_1970() {
        for pem in &JoinCode::generate().unwrap().pem()[..2] {
            assert!(der(pem).windows(13).any(|time| time == b"700101000000Z"));
        }
    }
}
