//! The case files that the C tests run.

use std::fs;

use osfilter::{check, NodeFields, Nodes, Options, Pod, System};

/// The keys and values of a JSON object, or the items of an array, as they are written.
fn parts(json: &str) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 1, 0);
    let (mut in_string, mut is_escaped) = (false, false);
    for (at, byte) in json.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' | b'[' => depth += 1,
            b',' | b':' | b'}' | b']' if depth == 1 => {
                parts.push(json[start..at].trim().trim_matches('"'));
                start = at + 1;
            }
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    parts
}

/// The value at a path with dots in it, or "".
fn field<'a>(json: &'a str, path: &str) -> &'a str {
    path.split('.').fold(json, |object, key| {
        parts(object).chunks_exact(2).find(|pair| pair[0] == key).map_or("", |pair| pair[1])
    })
}

fn run(row: &str) -> osfilter::Result<()> {
    let (id, pod, node) = (field(row, "id"), field(row, "pod"), field(row, "node"));
    let options = match field(row, "default_os") {
        "linux" => Options::new().default_os(System::Linux),
        "windows" => Options::new().default_os(System::Windows),
        _ => Options::new(),
    };
    let options =
        parts(field(row, "neutral_labels")).into_iter().fold(options, Options::neutral_label);
    let verdict = check(pod, node, &options)?;
    assert_eq!(verdict.reason(), field(row, "verdict"), "{id}");
    assert_eq!(verdict.fits(), verdict.reason() == "Fits", "{id}");

    let labels = parts(field(node, "metadata.labels"));
    let fields = NodeFields::new("from-fields")
        .operating_system(field(node, "status.nodeInfo.operatingSystem"))
        .kubelet_version(field(node, "status.nodeInfo.kubeletVersion"))
        .labels(labels.chunks_exact(2).map(|pair| (pair[0], pair[1])));
    let mut nodes = Nodes::parse(node)?;
    nodes.put_fields(&fields)?;
    assert_eq!(nodes.filter(&Pod::parse(pod, &options)?), [verdict; 2], "{id}");
    Ok(())
}

#[test]
fn every_case_gets_its_verdict() -> Result<(), Box<dyn std::error::Error>> {
    let mut count = 0;
    for file in fs::read_dir("../../../tests/data/cases")? {
        for row in fs::read_to_string(file?.path())?.lines() {
            if !field(row, "node").is_empty() && !field(row, "verdict").is_empty() {
                run(row)?;
                count += 1;
            }
        }
    }
    assert!(count > 100);
    Ok(())
}
