//! Holds the `Adviser` service to `released.txt`, which lists all that a release has promised.

use prost::Message;
use prost_types::FileDescriptorSet;

/// A line for each field, enum value and call, with all that the wire or a client depends on.
fn promises() -> Vec<String> {
    let mut lines = Vec::new();
    let files = FileDescriptorSet::decode(crate::DESCRIPTORS).unwrap().file;
    for file in files
        .iter()
        .filter(|file| !file.name().ends_with("worker.proto"))
    {
        let package = file.package();
        for message in &file.message_type {
            lines.extend(message.field.iter().map(|field| {
                let label = field.label();
                let kind = field.r#type();
                let line = format!(
                    "{package}.{}.{} = {} {label:?} {kind:?} {}",
                    message.name(),
                    field.name(),
                    field.number(),
                    field.type_name()
                );
                line.trim_end().to_owned()
            }));
        }
        for choice in &file.enum_type {
            lines.extend(choice.value.iter().map(|value| {
                format!(
                    "{package}.{}.{} = {}",
                    choice.name(),
                    value.name(),
                    value.number()
                )
            }));
        }
        for service in &file.service {
            lines.extend(service.method.iter().map(|call| {
                let stream = |is_stream| if is_stream { "stream " } else { "" };
                format!(
                    "{package}.{}/{}({}{}) {}{}",
                    service.name(),
                    call.name(),
                    stream(call.client_streaming()),
                    call.input_type(),
                    stream(call.server_streaming()),
                    call.output_type()
                )
            }));
        }
    }
    lines
}

#[test]
fn the_protocol_is_what_was_released_and_additions_are_listed() {
    let promises = promises();
    let released = include_str!("../released.txt").lines();
    let broken: Vec<&str> = released
        .clone()
        .filter(|&line| !promises.contains(&line.into()))
        .collect();
    assert!(
        broken.is_empty(),
        "released, and now changed or gone: {broken:#?}"
    );
    let new = promises
        .iter()
        .filter(|&line| !released.clone().any(|known| known == line));
    let new: String = new.map(|line| format!("{line}\n")).collect();
    assert!(new.is_empty(), "add these to proto/released.txt:\n{new}");
}
