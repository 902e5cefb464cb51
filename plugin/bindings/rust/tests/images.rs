use std::thread;

use osfilter::{admission_review, Container, ErrorKind, Flags, Image, ImagePlatform, Images};
use osfilter::{NodeFields, Nodes, Options, Pod, PodFields, Result, Verdict};

const LINUX_CONFIG: &str = r#"{"os": "linux", "architecture": "amd64", "rootfs": {}}"#;

#[test]
fn a_set_gives_back_what_was_put() -> Result<()> {
    let images = Images::new()?;
    let windows = ImagePlatform::new("windows", "amd64").os_version("10.0.17763.1");
    for image in [
        Image::index([ImagePlatform::new("linux", "arm").variant("v7"), windows.clone()]),
        Image::single_manifest(windows).caveat("read an hour ago").index_digest("sha256:1d"),
        Image::unreadable("not found"),
    ] {
        images.put_fields("é", &image)?;
        assert_eq!(images.get("é"), Some(image));
    }
    assert_eq!(images.put("bad", "{").unwrap_err().kind, ErrorKind::Syntax);
    assert_eq!(images.get("bad"), None);
    assert!(images == images.clone() && images != Images::new()?);
    Ok(())
}

#[test]
fn a_pod_lists_what_is_missing_and_then_what_does_not_fit() -> Result<()> {
    let images = Images::new()?;
    let options = Options::new().images(&images);
    let fields = PodFields::new().containers([
        Container::new("side", "private"),
        Container::new("main", "app"),
        Container::new("local", "here").image_pull_policy("Never"),
    ]);
    images.put_fields("private", &Image::unreadable("denied"))?;
    let pod = Pod::from_fields(&fields, &options)?;
    let uses: Vec<_> = pod.images().map(|one| (one.image, one.is_missing, one.error)).collect();
    let local = ("here", false, "its pull policy is Never");
    assert_eq!(uses, [("private", false, "denied"), ("app", true, ""), local]);

    images.put("app", LINUX_CONFIG)?;
    let pod = Pod::from_fields(&fields, &options)?;
    drop((images, options));
    let unfit = pod.images().nth(1);
    assert_eq!(unfit.map(|one| (one.container, one.built_for)), Some(("main", "linux/amd64")));

    let mut nodes = Nodes::new()?;
    for (name, os) in [("l", "linux"), ("w", "windows")] {
        let node = NodeFields::new(name).operating_system(os).architecture("amd64");
        nodes.put_fields(&node.kernel_version("10.0.20348.1"))?;
    }
    assert_eq!(
        nodes.get(1).map(|node| (node.architecture, node.build)),
        Some(("amd64", "10.0.20348"))
    );
    assert_eq!(nodes.filter(&pod), [Verdict::FITS, Verdict::IMAGE_OS_MISMATCH]);
    assert_eq!([0, 1, 2].map(|node| nodes.unfit_image(&pod, node)), [None, unfit, None]);
    Ok(())
}

#[test]
fn skipped_images_say_why() -> Result<()> {
    let options = Options::new().images(&Images::new()?).skip_image("new");
    let fields = PodFields::new().containers([Container::new("main", "new:1")]);
    for (has_label, cause) in [(false, "skip-image"), (true, "skip-label")] {
        let pod = Pod::from_fields(&fields, &options.clone().has_skip_label(has_label))?;
        assert!(pod.images().map(|one| one.skipped).eq([cause]));
    }
    Ok(())
}

#[test]
fn tolerated_architectures_reach_the_library() {
    let options = Options::new().tolerate_architecture("arm64");
    assert!(options.check().is_ok());
    assert!(options.tolerate_architecture("aarch64").check().is_err());
}

#[test]
fn admission_stops_for_images() -> Result<()> {
    let review = r#"{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
        "uid": "u", "operation": "CREATE", "namespace": "shop",
        "kind": {"group": "", "version": "v1", "kind": "Pod"},
        "resource": {"group": "", "version": "v1", "resource": "pods"},
        "object": {"spec": {"imagePullSecrets": [{"name": "login"}],
                            "containers": [{"name": "main", "image": "app"}]}}}}"#;
    let images = Images::new()?;
    let options = Options::new().images(&images);
    let reply = admission_review(review, &options, Flags::STOP_FOR_IMAGES)?;
    assert_eq!((reply.outcome(), reply.body().len()), ("stopped", 0));
    assert!(reply.missing_images().eq(["app"]) && reply.pull_secrets().eq(["login"]));
    assert_eq!((reply.namespace(), reply.service_account()), ("shop", ""));

    images.put("app", LINUX_CONFIG)?;
    let reply = admission_review(review, &options, Flags::NONE)?;
    assert_eq!((reply.outcome(), reply.cause()), ("patched", "image"));
    assert_eq!(reply.missing_images().count(), 0);
    assert_eq!(reply.known_images(), 1);
    Ok(())
}

#[test]
fn threads_share_a_set() {
    let images = Images::new().unwrap();
    let options = Options::new().images(&images);
    let work = |os: &str| {
        for index in 0..200 {
            let name = format!("{os}-{index}");
            images.put_fields(&name, &Image::index([ImagePlatform::new(os, "amd64")])).unwrap();
            let fields = PodFields::new().containers([Container::new("main", &name)]);
            let pod = Pod::from_fields(&fields, &options).unwrap();
            assert_eq!(
                pod.assess(&Default::default()).unwrap().preventive_fix.selector
                    ["kubernetes.io/os"],
                os
            );
        }
    };
    thread::scope(|scope| {
        scope.spawn(|| work("linux"));
        scope.spawn(|| work("windows"));
    });
}
