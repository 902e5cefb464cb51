use std::panic::{RefUnwindSafe, UnwindSafe};

use osfilter::{Container, ErrorKind, Image, ImagePlatform, ImageVolume, Images, NodeFields};
use osfilter::{Nodes, Options, PlatformSet, Platforms, Pod, PodFields, Result, System};

const AMD: &str = "linux/amd64";
const ARM: &str = "linux/arm64";
const WIN19: &str = "windows/amd64:10.0.17763";
const WIN22: &str = "windows/amd64:10.0.20348";

fn platforms(names: &[&str]) -> Platforms {
    names.join(",").parse().unwrap()
}

fn names(set: PlatformSet<'_>) -> Vec<&str> {
    set.iter().collect()
}

fn with_images() -> Result<Options> {
    let (images, on) = (Images::new()?, ImagePlatform::new);
    images.put_fields("amd", &Image::index([on("linux", "amd64")]))?;
    images.put_fields("single", &Image::single_manifest(on("linux", "amd64")))?;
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
fn a_list_is_a_value() {
    let list = platforms(&[WIN22, ARM]);
    assert!(list.iter().eq([WIN22, ARM]));
    assert_eq!(list.to_string(), format!("{WIN22},{ARM}"));
    assert!(list == platforms(&[WIN22, ARM]) && list != platforms(&[ARM]));
}

#[test]
fn a_bad_list_is_refused_with_its_place() {
    let error = Platforms::parse("linux/amd64,linux/aarch64").unwrap_err();
    assert_eq!((error.kind, error.offset), (ErrorKind::Field, 12));
    assert!(error.message.contains(ARM), "{error}");
    assert_eq!(Platforms::parse("").unwrap_err().kind, ErrorKind::Field);
}

#[test]
fn the_platforms_of_nodes() -> Result<()> {
    let (nodes, list) = (mixed_nodes()?, platforms(&[AMD, WIN19, WIN22]));
    assert_eq!(Platforms::from_nodes(&nodes)?, platforms(&[ARM, "windows/amd64"]));
    assert_eq!(names(list.find(&nodes, 0)?), [WIN19, WIN22]);
    assert_eq!(
        [1, 2, 3].map(|index| list.find(&nodes, index).unwrap_err().kind),
        [ErrorKind::NotFound, ErrorKind::Field, ErrorKind::NotFound]
    );
    assert_eq!(Platforms::from_nodes(&Nodes::new()?).unwrap_err().kind, ErrorKind::NoNodes);
    Ok(())
}

#[test]
fn an_assessment_names_platforms() -> Result<()> {
    let options = with_images()?.platforms(&platforms(&[WIN22, ARM, AMD]));
    let pod = Pod::from_fields(&pod_of(&["amd"]).os_name("linux"), &options)?;
    let odd = Pod::parse(r#"{"spec": {"containers": [{"image": "odd"}]}}"#, &options)?;
    drop(options);
    let found = pod.full_assess();
    assert_eq!(names(found.platforms_schedulable), [WIN22, ARM, AMD]);
    assert_eq!(
        (names(found.platforms_admitted), names(found.platforms_fitting)),
        (vec![ARM, AMD], vec![AMD])
    );
    assert_eq!((names(found.platforms_left), found.pin_architecture), (vec![AMD], Some("amd64")));
    assert!(!found.needs_choice);
    let unfit = found.unfit_image.unwrap().platforms_unfit;
    assert!(unfit.contains(WIN22) && !unfit.contains(AMD) && unfit != found.platforms_left);

    let found = odd.full_assess();
    assert_eq!(names(found.platforms_fitting), [WIN22, ARM]);
    assert_eq!((names(found.platforms_left), found.needs_choice), (vec![WIN22, ARM, AMD], true));
    assert!(Pod::parse("{}", &Options::new())?.full_assess().platforms_schedulable.is_empty());
    Ok(())
}

#[test]
fn a_single_manifest_is_doubted_unless_it_is_trusted() -> Result<()> {
    let (options, nodes) = (with_images()?.platforms(&platforms(&[AMD, ARM])), mixed_nodes()?);
    let fields = pod_of(&["unread", "single"]).node_selector([("pool", "a")]);
    let pod = Pod::from_fields(&fields, &options)?;
    let doubted = pod.full_assess().doubtful_image.unwrap();
    assert_eq!((doubted.image, doubted.doubt, doubted.doubt_detail), ("single", "label", "pool"));
    assert_eq!(nodes.doubtful_image(&pod, 1), Some(doubted));
    assert_eq!(
        (names(doubted.platforms_doubted), doubted.platforms_unfit.is_empty()),
        (vec![ARM], true)
    );

    let pod = Pod::from_fields(&fields, &options.trust_single_manifests(true))?;
    let found = pod.full_assess();
    assert_eq!((found.doubtful_image, nodes.doubtful_image(&pod, 1)), (None, None));
    assert_eq!(found.pin_architecture, Some("amd64"));
    Ok(())
}

#[test]
fn a_namespaces_selector_stops_the_guess() -> Result<()> {
    let options = Options::new().default_os(System::Linux).namespace_selector("pool=a");
    assert_eq!(Pod::parse("{}", &options)?.assess().guess_cause, "namespace-selector");
    Ok(())
}

#[test]
fn image_volumes() -> Result<()> {
    let local = ImageVolume::new("local", "odd").pull_policy("Never");
    let fields = pod_of(&["single"]).image_volumes([local, ImageVolume::new("data", "amd")]);
    let pod = Pod::from_fields(&fields, &with_images()?)?;
    let uses: Vec<_> = pod.images().map(|one| (one.container, one.image, one.is_volume)).collect();
    assert_eq!(uses, [("single", "single", false), ("data", "amd", true)]);
    Ok(())
}
