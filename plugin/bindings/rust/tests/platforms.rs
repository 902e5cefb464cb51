use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, RwLock};

use osfilter::{
    Container, Context, ErrorKind, Image, ImagePlatform, ImageVolume, Images, NodeFields,
};
use osfilter::{Nodes, Options, Platforms, Pod, PodFields, ReadAs, Result, System, Toleration};

const AMD: &str = "linux/amd64";
const ARM: &str = "linux/arm64";
const WIN19: &str = "windows/amd64:10.0.17763";
const WIN22: &str = "windows/amd64:10.0.20348";

fn platforms(names: &[&str]) -> Platforms {
    names.join(",").parse().unwrap()
}

fn with_images() -> Result<Options> {
    let (images, on) = (Images::new()?, ImagePlatform::new);
    images.put_fields("amd", &Image::index([on("linux", "amd64")]))?;
    images.put_fields("single", &Image::single_manifest(on("linux", "amd64")))?;
    images.put_fields("two", &Image::index([on("linux", "amd64"), on("linux", "arm64")]))?;
    images.put_fields("odd", &Image::index([on("linux", "arm64"), on("windows", "amd64")]))?;
    Ok(Options::new().images(&images))
}

fn mixed_nodes() -> Result<Nodes> {
    let mut nodes = Nodes::new()?;
    for (name, os, arch) in [("a", "windows", "amd64"), ("b", "linux", "arm64"), ("c", "", "")] {
        nodes.put_fields(&NodeFields::new(name).operating_system(os).architecture(arch))?;
    }
    Ok(nodes)
}

fn pod_of<'a>(images: &[&'a str]) -> PodFields<'a> {
    PodFields::new().containers(images.iter().map(|image| Container::new(image, image)))
}

/// What holds a list keeps the traits that it had without one.
const _: fn() = || {
    fn is_shareable<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    is_shareable::<(Pod, Options, Platforms)>();
};

#[test]
fn a_list_is_a_value() -> Result<()> {
    let list = platforms(&[WIN22, ARM]);
    assert!(list.iter().eq([WIN22, ARM]));
    assert_eq!(list.to_string(), format!("{WIN22},{ARM}"));
    assert!(list == platforms(&[WIN22, ARM]) && list != platforms(&[ARM]));
    assert_eq!(list.describe(&list.of(System::Linux))?, ARM);
    assert_eq!(list.describe(&[AMD]).unwrap_err().kind, ErrorKind::NotFound);
    assert!(Platforms::expand("nodes,linux/amd64", Some(&list))?.iter().eq([WIN22, ARM, AMD]));
    assert_eq!(Platforms::assume()?.of(System::Linux), [AMD, ARM]);
    Ok(())
}

#[test]
fn a_bad_list_is_refused_with_its_place() {
    let error = Platforms::parse("linux/amd64,linux/aarch64").unwrap_err();
    assert_eq!((error.kind, error.offset), (ErrorKind::Field, 12));
    assert!(error.message.contains(ARM), "{error}");
    assert_eq!(Platforms::parse("").unwrap_err().kind, ErrorKind::Field);
    let options = Options::new().platforms(&platforms(&[AMD])).default_os(System::Windows);
    assert_eq!(options.check().unwrap_err().kind, ErrorKind::Argument);
}

#[test]
fn the_platforms_of_nodes() -> Result<()> {
    let (nodes, list) = (mixed_nodes()?, platforms(&[AMD, WIN19, WIN22]));
    assert_eq!(Platforms::from_nodes(&nodes)?, platforms(&[ARM, "windows/amd64"]));
    assert_eq!(list.find(&nodes, 0)?, [WIN19, WIN22]);
    assert_eq!(
        [1, 2, 3].map(|index| list.find(&nodes, index).unwrap_err().kind),
        [ErrorKind::NotFound, ErrorKind::Field, ErrorKind::NotFound]
    );
    assert_eq!(Platforms::from_nodes(&Nodes::new()?).unwrap_err().kind, ErrorKind::NoNodes);
    Ok(())
}

#[test]
fn findings_are_data() -> Result<()> {
    let options = with_images()?.platforms(&platforms(&[ARM, AMD]));
    let pod = Pod::from_fields(&pod_of(&["amd", "unread", "single"]), &options)?;
    drop(options);
    let found = pod.assess(&Context::new())?;
    let finding = &found.findings[0];
    assert_eq!(Some(finding.rule), osfilter::rules().find(|r| r.name == "image-not-scheduled"));
    assert!(finding.is_error && finding.platforms == [ARM] && finding.message.contains(ARM));
    assert!(finding.images.iter().map(|one| one.image).eq(["amd", "single"]));
    assert_eq!(finding.remedy.as_ref(), Some(&found.fix));
    assert_eq!(found.fix.selector["kubernetes.io/arch"], "amd64");
    assert!(found.admitted == [ARM, AMD] && found.fitting == [AMD] && found.fix.platforms == [AMD]);

    let new = Context::new;
    assert!(pod.assess(&new().ignored_rules([finding.rule.name]))?.findings[0].is_silenced);
    assert!(pod.assess(&new().seen_running([ARM]))?.findings.is_empty());
    assert!(pod.assess(&new().seen_failing([AMD]))?.fitting.is_empty());
    assert_eq!(pod.assess(&new().seen_running([WIN22])).unwrap_err().kind, ErrorKind::NotFound);
    Ok(())
}

#[test]
fn a_marked_pin_is_lifted() -> Result<()> {
    let options = with_images()?.platforms(&platforms(&[AMD, ARM]));
    let pinned = pod_of(&["amd"]).node_selector([("kubernetes.io/arch", "arm64")]);
    let pod = Pod::from_fields(&pinned, &options.read_as(ReadAs::DaemonSetTemplate))?;
    assert!(!pod.assess(&Context::new())?.fix.lifts_pin);
    let fix = pod.assess(&Context::new().has_marked_pin(true))?.fix;
    assert!(fix.lifts_pin && fix.caution.unwrap().starts_with(ARM));
    Ok(())
}

#[test]
fn requirements_and_choices() -> Result<()> {
    let remedy = |image, list: &[&str]| {
        let pod = Pod::from_fields(&pod_of(&[image]), &with_images()?.platforms(&platforms(list)))?;
        pod.assess(&Context::new()).map(|found| found.remedy)
    };
    let one = &remedy("two", &[AMD, ARM, "linux/s390x"])?.requirements[0];
    assert!(one.key == "kubernetes.io/arch" && one.operator == "NotIn" && one.values == ["s390x"]);
    assert_eq!(remedy("odd", &[AMD, ARM, WIN22])?.choices, [ARM, WIN22]);
    Ok(())
}

#[test]
fn an_assessment_explains() -> Result<()> {
    let (context, linux) =
        (Context::new().pod_path("x."), Options::new().default_os(System::Linux));
    let pod = Pod::from_fields(&pod_of(&[]).os_name("windows"), &linux)?;
    assert_eq!(pod.assess(&context)?.linux_ruled_out_by.unwrap(), "spec.os.name");
    assert!(pod.assess(&context)?.findings[0].message.contains("x.spec.os.name"));
    let pod =
        Pod::from_fields(&pod_of(&[]).node_name("a"), &linux.clone().read_as(ReadAs::Unbound))?;
    assert_eq!(pod.assess(&context)?.guessed, Some(System::Linux));
    let pod = Pod::parse("{}", &linux.namespace_selector("pool=a"))?;
    assert_eq!(pod.assess(&context)?.guess_cause.unwrap(), "namespace-selector");

    let classed = |options| Pod::from_fields(&pod_of(&[]).runtime_class_name("a"), &options);
    let with_class = Options::new().runtime_class("a", [("kubernetes.io/os", "linux")]);
    assert_eq!(classed(with_class)?.assess(&context)?.schedulable, [AMD, ARM]);
    assert_eq!(classed(Options::new())?.assess(&context)?.findings.len(), 1);
    assert!(classed(Options::new().is_manifest(true))?.assess(&context)?.findings.is_empty());
    Ok(())
}

#[test]
fn a_doubt_stands_until_a_node_is_open() -> Result<()> {
    let detailed = Arc::new(RwLock::new(Nodes::new_detailed()?));
    let options = with_images()?.platforms(&platforms(&[AMD, ARM])).nodes(&detailed);
    let fields = pod_of(&["two", "single"]).node_selector([("pool", "a")]);
    let is_doubted = |toleration: Toleration<'static>, options: &Options| {
        let pod = Pod::from_fields(&fields.clone().tolerations([toleration]), options)?;
        pod.assess(&Context::new()).map(|found| found.doubtful == [ARM])
    };
    let pod = Pod::from_fields(&fields, &options)?;
    let doubted = mixed_nodes()?.doubtful_image(&pod, 1).unwrap();
    assert!(doubted.doubt == "label" && doubted.doubt_message.contains("pool"));

    let labels = [("kubernetes.io/os", "linux"), ("kubernetes.io/arch", "amd64"), ("pool", "a")];
    let node = NodeFields::new("a").labels(labels);
    detailed.write().unwrap().put_fields(&node.clone().taint("gpu", "yes", "NoSchedule"))?;
    assert!(!is_doubted(Toleration::new("gpu", "").operator("Exists"), &options)?);
    assert!(is_doubted(Toleration::new("gpu", "yes").effect("NoExecute"), &options)?);
    detailed.write().unwrap().put_fields(&node.is_unschedulable(true))?;
    assert!(is_doubted(Toleration::new("gpu", ""), &options)?);
    assert!(!is_doubted(Toleration::new("gpu", ""), &options.trust_single_manifests(true))?);
    Ok(())
}

#[test]
fn image_volumes() -> Result<()> {
    let local = ImageVolume::new("local", "odd").pull_policy("Never");
    let fields = pod_of(&["single"]).image_volumes([local, ImageVolume::new("data", "amd")]);
    let pod = Pod::from_fields(&fields, &with_images()?)?;
    let uses: Vec<_> = pod.images().map(|one| (one.image, one.skipped, one.is_volume)).collect();
    assert_eq!(uses, [("single", "", false), ("odd", "pull-policy", true), ("amd", "", true)]);
    Ok(())
}

#[test]
fn a_move_names_what_holds_a_pod_back() -> Result<()> {
    let options = with_images()?.destination(&platforms(&[ARM]));
    let pod = Pod::from_fields(&pod_of(&["unread", "amd"]), &options)?;
    let found = pod.assess(&Context::new())?.to_destination.unwrap();
    assert_eq!((&*found.state, found.pinned_by, found.lacks_toleration), ("blocked", None, true));
    assert_eq!((found.unfit_images[0].image, found.unknown_images[0].image), ("amd", "unread"));

    let (images, list) = (Images::new()?, platforms(&[ARM, AMD]));
    images.put_fields("amd", &Image::index([ImagePlatform::new("linux", "amd64")]))?;
    assert_eq!(images.fitting("amd", &list), Some(vec![AMD]));
    assert_eq!(images.fitting("unread", &list), None);
    Ok(())
}
