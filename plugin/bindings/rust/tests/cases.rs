//! The case files that the C tests run.

use std::fs;

use osfilter::{check, Context, NodeFields, Nodes, Options, Pod, System};
use osfilter::{Container, Image, ImagePlatform, Images, PodFields, Term};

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

fn member<'a>(object: &'a str, key: &str) -> &'a str {
    parts(object).chunks_exact(2).find(|pair| pair[0] == key).map_or("", |pair| pair[1])
}

/// The value at a path with dots in it, or "".
fn field<'a>(json: &'a str, path: &str) -> &'a str {
    path.split('.').fold(json, member)
}

fn items<'a>(json: &'a str, path: &str) -> Vec<&'a str> {
    Some(field(json, path)).filter(|array| *array != "[]").map(parts).unwrap_or_default()
}

fn pairs<'a>(json: &'a str, path: &str) -> Vec<(&'a str, &'a str)> {
    parts(field(json, path)).chunks_exact(2).map(|pair| (pair[0], pair[1])).collect()
}

fn present<'a>(json: &'a str, path: &str) -> Option<&'a str> {
    Some(field(json, path)).filter(|value| !["", "null"].contains(value))
}

fn term_fields(json: &str) -> Term<'_> {
    let mut term = Term::new();
    for one in items(json, "matchExpressions") {
        term =
            term.match_expression(field(one, "key"), field(one, "operator"), items(one, "values"));
    }
    for one in items(json, "matchFields") {
        term = term.match_field(field(one, "key"), field(one, "operator"), items(one, "values"));
    }
    term
}

fn container_fields(json: &str) -> Container<'_> {
    let container = Container::new(field(json, "name"), field(json, "image"))
        .image_pull_policy(field(json, "imagePullPolicy"))
        .command(items(json, "command"));
    match present(json, "securityContext.windowsOptions") {
        Some(options) => container.windows_options(field(options, "hostProcess") == "true"),
        None => container,
    }
}

fn pod_fields(json: &str) -> PodFields<'_> {
    let (spec, affinity) = (field(json, "spec"), field(json, "spec.affinity.nodeAffinity"));
    let resources = [pairs(spec, "resources.requests"), pairs(spec, "resources.limits")].concat();
    let containers = [items(spec, "containers"), items(spec, "initContainers")].concat();
    let preferred = items(affinity, "preferredDuringSchedulingIgnoredDuringExecution");
    let (owners, tolerations) =
        (items(json, "metadata.ownerReferences"), items(spec, "tolerations"));
    let mut pod = PodFields::new()
        .labels(pairs(json, "metadata.labels"))
        .annotations(pairs(json, "metadata.annotations"))
        .owner_kinds(owners.iter().map(|owner| field(owner, "kind")))
        .node_name(field(spec, "nodeName"))
        .runtime_class_name(field(spec, "runtimeClassName"))
        .resource_names(resources.iter().map(|pair| pair.0))
        .node_selector(pairs(spec, "nodeSelector"))
        .preferred_terms(preferred.iter().map(|term| term_fields(field(term, "preference"))))
        .tolerations(tolerations.iter().map(|one| (field(one, "key"), field(one, "value"))))
        .containers(containers.into_iter().map(container_fields))
        .has_sysctls(!items(spec, "securityContext.sysctls").is_empty());
    if let Some(os) = present(spec, "os") {
        pod = pod.os_name(field(os, "name"));
    }
    if let Some(options) = present(spec, "securityContext.windowsOptions") {
        pod = pod.windows_options(field(options, "hostProcess") == "true");
    }
    if let Some(required) = present(affinity, "requiredDuringSchedulingIgnoredDuringExecution") {
        pod = pod.required_terms(items(required, "nodeSelectorTerms").into_iter().map(term_fields));
    }
    pod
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

    let fields = NodeFields::new("from-fields")
        .operating_system(field(node, "status.nodeInfo.operatingSystem"))
        .kubelet_version(field(node, "status.nodeInfo.kubeletVersion"))
        .labels(pairs(node, "metadata.labels"));
    let mut nodes = Nodes::parse(node)?;
    nodes.put_fields(&fields)?;
    assert_eq!(nodes.filter(&Pod::parse(pod, &options)?), [verdict; 2], "{id}");

    let typed = Pod::from_fields(&pod_fields(pod), &options)?;
    assert_eq!(typed.judge(&fields)?, verdict, "{id}");
    assert_eq!(
        typed.assess(&Context::new())?,
        Pod::parse(pod, &options)?.assess(&Context::new())?,
        "{id}"
    );
    Ok(())
}

fn run_image_case(row: &str) -> osfilter::Result<()> {
    let (images, platforms) = (Images::new()?, items(row, "platforms"));
    let entries: Vec<_> = platforms.iter().map(|platform| format!(r#"{{"mediaType": "application/vnd.oci.image.manifest.v1+json", "platform": {platform}}}"#)).collect();
    images.put("json", format!(r#"{{"manifests": [{}]}}"#, entries.join(",")))?;
    let platforms = platforms.iter().map(|platform| {
        ImagePlatform::new(field(platform, "os"), field(platform, "architecture"))
            .variant(field(platform, "variant"))
            .os_version(member(platform, "os.version"))
    });
    images.put_fields("fields", &Image::index(platforms))?;

    let node = NodeFields::new("")
        .operating_system(field(row, "node.os"))
        .architecture(field(row, "node.arch"))
        .kernel_version(field(row, "node.build"));
    for image in ["json", "fields"] {
        let mut pod = PodFields::new().containers([Container::new("main", image)]);
        if field(row, "host_process") == "true" {
            pod = pod.windows_options(true);
        }
        let verdict = Pod::from_fields(&pod, &Options::new().images(&images))?.judge(&node)?;
        assert_eq!(verdict.reason(), field(row, "reason"), "{} as {image}", field(row, "id"));
    }
    Ok(())
}

#[test]
fn every_case_gets_its_verdict() -> Result<(), Box<dyn std::error::Error>> {
    let (mut count, mut image_count) = (0, 0);
    for file in fs::read_dir("../../../tests/data/cases")? {
        for row in fs::read_to_string(file?.path())?.lines() {
            if !field(row, "platforms").is_empty() {
                run_image_case(row)?;
                image_count += 1;
            } else if !field(row, "node").is_empty() && !field(row, "verdict").is_empty() {
                run(row)?;
                count += 1;
            }
        }
    }
    assert!(count > 100 && image_count > 30);
    Ok(())
}
