//! Compiles the `.proto` files in pure Rust, so that nobody needs `protoc`.

use std::path::Path;

use prost::Message;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=drop7");
    let descriptors = protox::compile(["drop7/v1/worker.proto", "drop7/v1/adviser.proto"], ["."])?;
    let out = std::env::var("OUT_DIR")?;
    std::fs::write(
        Path::new(&out).join("descriptors.bin"),
        descriptors.encode_to_vec(),
    )?;
    let has_services = cfg!(feature = "grpc");
    let builder = tonic_prost_build::configure()
        .build_client(has_services)
        .build_server(has_services);
    Ok(builder.compile_fds(descriptors)?)
}
