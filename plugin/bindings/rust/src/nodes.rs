use std::{fmt, mem};

use crate::error::{call, require};
use crate::handle::Handle;
use crate::lend::{setters, Arrays};
use crate::sys::osfilter_nodes_free as free;
use crate::{sys, text, ImageUse, Pod, Result, Verdict};

/// Nodes in order. An update that fails leaves the set as it was.
///
/// An update takes `&mut self`, which is the exclusive lock that the library asks for. So a name
/// cannot be kept past one:
///
/// ```compile_fail,E0502
/// let mut nodes = osfilter::Nodes::parse(r#"{"metadata": {"name": "a"}}"#).unwrap();
/// let name = nodes.get(0).unwrap().name;
/// nodes.remove("a").unwrap();
/// println!("{name}");
/// ```
pub struct Nodes(pub(crate) Handle<sys::osfilter_nodes>);

/// A node in a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node<'a> {
    /// Its name, or empty.
    pub name: &'a str,
    /// Its OS in lower case, or empty.
    pub os: &'a str,
    /// Its architecture, such as `amd64`, or empty.
    pub architecture: &'a str,
    /// A Windows node's build, such as `10.0.20348`, or empty.
    pub build: &'a str,
}

/// A Node as a program with typed objects holds it.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct NodeFields<'a> {
    name: &'a str,
    operating_system: &'a str,
    kubelet_version: &'a str,
    architecture: &'a str,
    kernel_version: &'a str,
    labels: Vec<(&'a str, &'a str)>,
    taints: Vec<[&'a str; 3]>,
    is_unschedulable: bool,
}

impl<'a> NodeFields<'a> {
    /// Starts from `metadata.name`.
    pub fn new(name: &'a str) -> Self {
        Self { name, ..Self::default() }
    }

    setters! {
        /// Sets `status.nodeInfo.operatingSystem`.
        set operating_system(text: &'a str);
        /// Sets `status.nodeInfo.kubeletVersion`.
        set kubelet_version(text: &'a str);
        /// Sets `status.nodeInfo.architecture`.
        set architecture(text: &'a str);
        /// Sets `status.nodeInfo.kernelVersion`.
        set kernel_version(text: &'a str);
        /// Adds to `metadata.labels`. Give them all, and the library picks.
        labels labels;
        /// Sets `spec.unschedulable`, which only a detailed set keeps.
        set is_unschedulable(is_unschedulable: bool);
    }

    /// Adds to `spec.taints`, which only a detailed set keeps.
    pub fn taint(mut self, key: &'a str, value: &'a str, effect: &'a str) -> Self {
        self.taints.push([key, value, effect]);
        self
    }

    /// The C form, which must outlive neither these fields nor `arrays`.
    pub(crate) fn lend(&self, arrays: &mut Arrays) -> sys::osfilter_node_fields {
        sys::osfilter_node_fields {
            size: mem::size_of::<sys::osfilter_node_fields>() as u32,
            is_unschedulable: self.is_unschedulable.into(),
            name: text::lend(self.name),
            operating_system: text::lend(self.operating_system),
            kubelet_version: text::lend(self.kubelet_version),
            labels: arrays.labels(&self.labels),
            label_count: self.labels.len(),
            architecture: text::lend(self.architecture),
            kernel_version: text::lend(self.kernel_version),
            taints: arrays.keep(&self.taints, |_, taint| {
                let [key, value, effect] = taint.map(text::lend);
                sys::osfilter_taint { key, value, effect }
            }),
            taint_count: self.taints.len(),
        }
    }
}

// SAFETY, for every call below: `self.0` is a live set, borrowed mutably where the library changes
// it; what is lent outlives the call, and none of it is kept.
impl Nodes {
    /// Makes an empty set.
    pub fn new() -> Result<Self> {
        Handle::new(free, |out, fault| unsafe { sys::osfilter_nodes_new(out, fault) }).map(Self)
    }

    /// One that also keeps each node's labels, taints and cordon, for [`crate::Options::nodes`].
    pub fn new_detailed() -> Result<Self> {
        Handle::new(free, |out, fault| unsafe { sys::osfilter_nodes_new_detailed(out, fault) })
            .map(Self)
    }

    /// Makes a set from a Node, a NodeList, a List or an array.
    pub fn parse(json: impl AsRef<[u8]>) -> Result<Self> {
        let json = text::lend(&json);
        Handle::new(free, |out, fault| unsafe {
            sys::osfilter_nodes_parse(json.data, json.len, out, fault)
        })
        .map(Self)
    }

    /// Appends whatever [`Nodes::parse`] takes, such as the next page of a list.
    pub fn add(&mut self, json: impl AsRef<[u8]>) -> Result<()> {
        let json = text::lend(&json);
        call(|fault| unsafe { sys::osfilter_nodes_add(self.0.raw, json.data, json.len, fault) })
    }

    /// Replaces the node that has this one Node's name, which keeps its index, or else appends it.
    pub fn put(&mut self, json: impl AsRef<[u8]>) -> Result<()> {
        let json = text::lend(&json);
        call(|fault| unsafe { sys::osfilter_nodes_put(self.0.raw, json.data, json.len, fault) })
    }

    /// [`Nodes::put`] without the JSON.
    pub fn put_fields(&mut self, node: &NodeFields<'_>) -> Result<()> {
        let mut arrays = Arrays::default();
        let fields = node.lend(&mut arrays);
        call(|fault| unsafe { sys::osfilter_nodes_put_fields(self.0.raw, &fields, fault) })
    }

    /// Removes every node of that name, or fails with [`crate::ErrorKind::NotFound`]. Others may
    /// move to new indexes.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        let name = text::lend(name);
        require(unsafe { sys::osfilter_nodes_remove(self.0.raw, name.data, name.len) })
    }

    /// The index of the node of that name, or of the last to be added if there are several.
    pub fn find(&self, name: &str) -> Option<usize> {
        let name = text::lend(name);
        let mut index = 0;
        let status =
            unsafe { sys::osfilter_nodes_find(self.0.raw, name.data, name.len, &mut index) };
        (status == sys::OSFILTER_OK).then_some(index)
    }

    /// How many nodes there are.
    pub fn len(&self) -> usize {
        unsafe { sys::osfilter_nodes_count(self.0.raw) }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The node at an index, if the index is in range.
    pub fn get(&self, index: usize) -> Option<Node<'_>> {
        // The strings last until the next update, which their borrow of `self` holds off.
        let read = |field: unsafe extern "C" fn(_, _, _) -> _| unsafe {
            text::utf8(text::sized(|len| field(self.0.raw as *const _, index, len)))
        };
        (index < self.len()).then(|| Node {
            name: read(sys::osfilter_nodes_name),
            os: read(sys::osfilter_nodes_os),
            architecture: read(sys::osfilter_nodes_arch),
            build: read(sys::osfilter_nodes_build),
        })
    }

    /// The image of the pod's that fits the node at `index` least, unless they all fit it.
    pub fn unfit_image<'p>(&self, pod: &'p Pod, index: usize) -> Option<ImageUse<'p>> {
        let (find, mut image) = (sys::osfilter_pod_unfit_image, 0);
        require(unsafe { find(pod.0.raw, self.0.raw, index, &mut image) }).ok()?;
        pod.image(image)
    }

    /// The first whose `doubt` is about that node's platform.
    pub fn doubtful_image<'p>(&self, pod: &'p Pod, index: usize) -> Option<ImageUse<'p>> {
        let (find, mut image) = (sys::osfilter_pod_doubtful_image, 0);
        require(unsafe { find(pod.0.raw, self.0.raw, index, &mut image) }).ok()?;
        pod.image(image)
    }

    /// The nodes, in the order of their verdicts.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + ExactSizeIterator {
        (0..self.len()).map(|index| self.get(index).expect("the index is in range"))
    }

    /// Judges every node: verdict `i` belongs to node `i`.
    pub fn filter(&self, pod: &Pod) -> Vec<Verdict> {
        let mut verdicts = Vec::new();
        self.filter_into(pod, &mut verdicts);
        verdicts
    }

    /// [`Nodes::filter`], over what `verdicts` held. It allocates only if that lacks the capacity.
    pub fn filter_into(&self, pod: &Pod, verdicts: &mut Vec<Verdict>) {
        let count = self.len();
        verdicts.resize(count, Verdict(0));
        require(unsafe {
            sys::osfilter_filter(pod.0.raw, self.0.raw, verdicts.as_mut_ptr().cast(), count)
        })
        .expect("there is room for every verdict");
    }
}

impl fmt::Debug for Nodes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
