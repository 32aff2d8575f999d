//! What JavaScript sees of the engine.

#![allow(unreachable_pub, reason = "wasm-bindgen exports only what is public")]

use drop7_core::network::Network;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// To the page. A bare string is news of the call under way.
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(json: &str);
}

#[wasm_bindgen]
struct Engine(crate::Engine);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self(crate::Engine::new(|news| post_message(&news.to_string())))
    }

    pub fn call(&mut self, route: &str, request: &str, file: &[u8]) -> Result<String, JsError> {
        if route == "network" {
            Network::from_bytes(file)?.install();
            return Ok("null".into());
        }
        match self.0.call(route, request, file) {
            Ok(reply) => Ok(reply.to_string()),
            Err(error) => Err(JsError::new(&error.to_string())),
        }
    }
}
