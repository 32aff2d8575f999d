//! Mutual TLS from a join code: the code gives a certificate authority, which signs a fresh key.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use ring::hkdf::{HKDF_SHA256, Salt};
use tonic::transport::{Certificate, ClientTlsConfig, Identity, ServerTlsConfig};

use crate::JoinCode;

/// Every holder of the code is equally trusted, so all certificates name the same host.
const HOST: &str = "drop7";
/// What comes before the 32-byte seed in a PKCS #8 Ed25519 key (RFC 8410).
const KEY_PREFIX: [u8; 16] =
    [0x30, 0x2e, 2, 1, 0, 0x30, 5, 6, 3, 0x2b, 0x65, 0x70, 4, 0x22, 4, 0x20];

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
    #[doc(hidden)]
    pub fn client_tls(&self) -> ClientTlsConfig {
        let (authority, identity) = self.credentials();
        ClientTlsConfig::new().identity(identity).ca_certificate(authority).domain_name(HOST)
    }

    /// The authority's certificate, and a new certificate and key that it signed, as PEM.
    pub fn pem(&self) -> [String; 3] {
        self.issue().expect("the parameters are fixed and valid")
    }

    fn credentials(&self) -> (Certificate, Identity) {
        let [authority, certificate, key] = self.pem();
        (Certificate::from_pem(authority), Identity::from_pem(certificate, key))
    }

    fn issue(&self) -> Result<[String; 3], rcgen::Error> {
        let mut seed = [0; 32];
        let secret = Salt::new(HKDF_SHA256, b"drop7 join code").extract(&self.0);
        let derived =
            secret.expand(&[b"authority v1"], HKDF_SHA256).and_then(|key| key.fill(&mut seed));
        derived.map_err(|_| rcgen::Error::RingUnspecified)?;

        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.distinguished_name.push(DnType::CommonName, "drop7 household");
        let authority_key = KeyPair::try_from([&KEY_PREFIX[..], &seed].concat())?;
        let authority = CertifiedIssuer::self_signed(params, authority_key)?;

        let key = KeyPair::generate_for(&rcgen::PKCS_ED25519)?;
        let certificate = CertificateParams::new([HOST.to_owned()])?.signed_by(&key, &authority)?;
        Ok([authority.pem(), certificate.pem(), key.serialize_pem()])
    }
}
