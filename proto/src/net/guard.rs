//! Keeps other sites, and other people on the network, away from the page.

use std::net::IpAddr;

use axum::Router;
use axum::extract::{Query, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

const POLICY: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; script-src 'self' blob: 'wasm-unsafe-eval'; media-src blob:; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-cache"),
];

/// The longest that browsers keep a cookie: 400 days. Each answer starts them again.
const COOKIE_SECONDS: u32 = 400 * 86_400;

/// The secret in the link that a phone scans.
#[derive(Clone, Serialize, Deserialize)]
pub struct Token {
    secret: String,
}

impl Token {
    /// 128 bits from the system's random source.
    pub fn generate() -> std::io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)?;
        Ok(Self {
            secret: data_encoding::HEXLOWER.encode(&bytes),
        })
    }

    /// The query that lets a browser in.
    pub fn query(&self) -> String {
        format!("?token={}", self.secret)
    }

    fn is_in(&self, request: &Request, cookie_name: &str) -> bool {
        #[derive(Deserialize)]
        struct Given {
            token: String,
        }
        let query = Query::<Given>::try_from_uri(request.uri()).ok();
        let cookies = text(request.headers(), header::COOKIE)
            .unwrap_or_default()
            .split(';');
        let cookies =
            cookies.filter_map(|cookie| cookie.trim().strip_prefix(cookie_name)?.strip_prefix('='));
        query
            .iter()
            .map(|given| &*given.token)
            .chain(cookies)
            .any(|given| given.as_bytes().ct_eq(self.secret.as_bytes()).into())
    }
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers
        .get(name)
        .map(|value| value.to_str().unwrap_or_default())
}

/// Another site can point its own name at this machine, but not an address or `localhost`.
fn is_our_host(host: &str, is_on_lan: bool) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        let is_address = name
            .parse::<IpAddr>()
            .is_ok_and(|ip| is_on_lan || ip.is_loopback());
        is_address
            || name.eq_ignore_ascii_case("localhost")
            || (is_on_lan && name.ends_with(".local"))
    })
}

/// Who may use a page.
#[derive(Clone)]
pub struct Guard {
    /// Without one, only this machine may.
    pub token: Option<Token>,
    /// The command that serves it, such as `serve`. Cookies ignore ports, so each has its own.
    pub command: &'static str,
}

impl Guard {
    /// `routes`, for those who may.
    pub fn around(self, routes: Router) -> Router {
        routes.layer(axum::middleware::from_fn_with_state(self, admit))
    }
}

async fn admit(
    State(Guard { token, command }): State<Guard>,
    request: Request,
    next: Next,
) -> Response {
    let cookie_name = format!("drop7_{command}");
    let host = text(request.headers(), header::HOST).unwrap_or_default();
    if !is_our_host(host, token.is_some()) {
        return (
            StatusCode::FORBIDDEN,
            format!("Open this page by the address that `drop7 {command}` printed."),
        )
            .into_response();
    }
    if text(request.headers(), header::ORIGIN)
        .is_some_and(|origin| origin != format!("http://{host}"))
    {
        return (
            StatusCode::FORBIDDEN,
            "Other sites may not use this adviser.",
        )
            .into_response();
    }
    if token
        .as_ref()
        .is_some_and(|token| !token.is_in(&request, &cookie_name))
    {
        return (
            StatusCode::UNAUTHORIZED,
            format!("Scan the QR code that `drop7 {command}` printed."),
        )
            .into_response();
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.extend(POLICY.map(|(name, value)| (name, HeaderValue::from_static(value))));
    if let Some(Token { secret }) = token
        && let Ok(cookie) = format!(
            "{cookie_name}={secret}; HttpOnly; SameSite=Lax; Path=/; Max-Age={COOKIE_SECONDS}"
        )
        .parse()
    {
        headers.append(header::SET_COOKIE, cookie);
    }
    response
}

#[cfg(test)]
mod tests {
    use axum::body::Body;

    use super::*;

    #[test]
    fn only_names_that_no_other_site_can_take_are_ours() {
        for (host, at_home, on_lan) in [
            ("localhost:7700", true, true),
            ("[::1]:7700", true, true),
            ("192.168.1.5:7700", false, true),
            ("attic.local", false, true),
            ("localhost.example.com", false, false),
            ("", false, false),
        ] {
            assert_eq!(
                [false, true].map(|lan| is_our_host(host, lan)),
                [at_home, on_lan],
                "{host}"
            );
        }
    }

    #[test]
    fn a_token_is_taken_from_the_link_or_a_cookie_and_only_whole() {
        let token = Token {
            secret: "abcd".into(),
        };
        let admits = |link: &str, cookie: &str| {
            token.is_in(
                &Request::get(link)
                    .header(header::COOKIE, cookie)
                    .body(Body::empty())
                    .unwrap(),
                "drop7_serve",
            )
        };
        assert!(admits("/?token=abcd", "") && admits("/", "theme=dark; drop7_serve=abcd"));
        assert!(!admits("/?token=abc", "drop7_serve=abcde") && !admits("/", ""));
    }
}
