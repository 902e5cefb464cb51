use std::sync::RwLock;
use std::{fs, str, thread};

use osfilter::{admission_review, extender_filter, extender_preempt};
use osfilter::{ErrorKind, Flags, NodeFields, Nodes, Options, Pod, Result, Verdict};

fn windows_pod() -> Pod {
    Pod::parse(r#"{"spec": {"os": {"name": "windows"}}}"#, &Options::new()).unwrap()
}

fn node(name: &str, os: &str) -> String {
    format!(r#"{{"metadata": {{"name": "{name}", "labels": {{"kubernetes.io/os": "{os}"}}}}}}"#)
}

fn recorded(name: &str) -> Vec<u8> {
    fs::read(format!("../../../tests/data/wire/{name}.json")).unwrap()
}

#[test]
fn errors_carry_the_librarys_words() {
    for (pod, kind, words) in [
        (r#"{"spec": {"os": {"name": 1}}}"#, ErrorKind::Field, "spec.os.name: expected a string"),
        (r#"{"spec": }"#, ErrorKind::Syntax, "(at byte 9)"),
        ("", ErrorKind::Syntax, "(at byte 0)"),
        (r#"{"kind": "Deployment"}"#, ErrorKind::Kind, "Deployment"),
    ] {
        let error = Pod::parse(pod, &Options::new()).unwrap_err();
        assert_eq!(error.kind, kind);
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn words() {
    assert_eq!(Verdict::POD_OS_MISMATCH.to_string(), "PodOSNotSupported");
    assert!(Verdict::POD_OS_MISMATCH.message().contains("spec.os.name"));
    assert_eq!(format!("{:?}", Verdict::from(200)), "Unknown(200)");
    assert!(["portable", "avx2", "avx2+avx512", "neon"].contains(&osfilter::vector_path()));
}

#[test]
fn updates() -> Result<()> {
    let (mut nodes, mut verdicts) = (Nodes::new()?, vec![Verdict::FITS; 9]);
    assert!(nodes.is_empty() && nodes.filter(&windows_pod()).is_empty());
    nodes.add(node("a", "linux"))?;
    nodes.put(node("é", "linux"))?;
    nodes.put(node("é", "Windows"))?;
    assert_eq!(nodes.get(1).map(|node| (node.name, node.os)), Some(("é", "windows")));
    assert_eq!((nodes.get(2), nodes.find("é"), nodes.find("")), (None, Some(1), None));
    nodes.filter_into(&windows_pod(), &mut verdicts);
    assert_eq!(verdicts, [Verdict::POD_OS_MISMATCH, Verdict::FITS]);

    nodes.remove("a")?;
    assert_eq!(nodes.remove("a").unwrap_err().kind, ErrorKind::NotFound);
    assert_eq!(nodes.add("[{}, 7]").unwrap_err().path, "[1]");
    assert_eq!(nodes.len(), 1);
    Ok(())
}

#[test]
fn a_name_is_always_a_str() {
    assert_eq!(Nodes::parse(node(r"a\u0000b", "linux")).unwrap().get(0).unwrap().name, "a\0b");
    assert_eq!(Nodes::parse(node(r"\ud800", "linux")).unwrap_err().kind, ErrorKind::Syntax);
}

#[test]
fn threads_share_a_set_behind_a_lock() {
    let (pod, nodes) = (windows_pod(), RwLock::new(Nodes::new().unwrap()));
    let work = |os: &str| {
        for index in 0..200 {
            let name = format!("{os}-{index}");
            nodes
                .write()
                .unwrap()
                .put_fields(&NodeFields::new(&name).operating_system(os))
                .unwrap();
            let nodes = nodes.read().unwrap();
            for (node, verdict) in nodes.iter().zip(nodes.filter(&pod)) {
                assert_eq!(verdict.fits(), node.name.starts_with("windows"));
            }
        }
    };
    thread::scope(|scope| {
        scope.spawn(|| work("linux"));
        scope.spawn(|| work("windows"));
    });
}

#[test]
fn extender() -> Result<()> {
    let (options, mut nodes) = (Options::new(), Nodes::parse(node("linux-0", "linux"))?);
    nodes.put(node("windows-0", "windows"))?;
    let filtered = extender_filter(recorded("filter-names"), Some(&nodes), &options, Flags::NONE)?;
    let victims = extender_preempt(recorded("preempt-names"), Some(&nodes), &options, Flags::NONE)?;
    drop(nodes);
    assert_eq!((filtered.outcome(), filtered.subject()), ("judged", "default/iis"));
    assert_eq!((filtered.count(Verdict::FITS), filtered.unknown_nodes()), (1, 1));
    let body = str::from_utf8(victims.body()).unwrap();
    assert!(body.contains("windows-0") && !body.contains("linux-0"), "{body}");

    let early = extender_filter(recorded("filter-names"), None, &options, Flags::NONE)?;
    assert!(early.cause() == "no-nodes" && !early.message().is_empty());
    let early = extender_preempt(recorded("preempt-names"), None, &options, Flags::NONE);
    assert_eq!(early.unwrap_err().kind, ErrorKind::NoNodes);
    Ok(())
}

#[test]
fn admission() -> Result<()> {
    let dry_run = Flags::DRY_RUN | Flags::DENY_CONFLICTS;
    for (flags, is_patched) in [(Flags::NONE, true), (dry_run, false)] {
        let reply = admission_review(recorded("admission-pod"), &Options::new(), flags)?;
        assert_eq!((reply.outcome(), reply.cause()), ("patched", "os-field"));
        assert_eq!(str::from_utf8(reply.body()).unwrap().contains(r#""patch""#), is_patched);
    }
    Ok(())
}
