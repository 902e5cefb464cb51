"""Node sets, and filtering."""

from __future__ import annotations

import ctypes
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Callable, NamedTuple, NoReturn

from . import _abi
from ._abi import lib, sized
from ._errors import call, is_found, require
from ._fields import NodeFields, to_node_fields
from ._images import ImageUse
from ._input import Document, counted, to_json
from ._pod import Pod
from ._verdicts import Verdicts

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Node(NamedTuple):
    """A node's name, and its OS in lower case; "" where it has none."""

    name: str
    os: str


class _Names:
    """A set's names in order, read when they are first wanted. Good until a node is removed."""

    def __init__(self, handle: _abi.Nodes, lock: threading.RLock) -> None:
        self._handle: _abi.Nodes | None = handle
        self._lock = lock
        self._names: list[str] = []

    def __call__(self) -> list[str]:
        with self._lock:
            for index in range(len(self._names), lib.osfilter_nodes_count(self._handle)):
                self._names.append(sized(lib.osfilter_nodes_name, self._handle, index).decode())
        return self._names

    def detach(self) -> None:
        self()
        self._handle = None


class Nodes:
    """Nodes in order, from a Node, a NodeList, a List or a sequence; or none, to begin with.

    A `detailed` set also keeps each node's labels, taints and cordon, as the option `nodes` needs.
    An update that fails leaves the set as it was. Threads take turns to use a set.
    """

    __slots__ = ("_buffer", "_handle", "_lock", "_names")

    def __init__(self, nodes: Document = (), *, detailed: bool = False) -> None:
        handle = _abi.Nodes()
        if detailed:
            call(lib.osfilter_nodes_new_detailed, handle)
            call(lib.osfilter_nodes_add, handle, *to_json(nodes))
        elif nodes == ():
            call(lib.osfilter_nodes_new, handle)
        else:
            call(lib.osfilter_nodes_parse, *to_json(nodes), handle)
        self._handle = handle
        self._lock = threading.RLock()
        self._names = _Names(handle, self._lock)
        # A byte for each node, and a view of them, which is quicker to copy.
        self._buffer: tuple[ctypes.Array[ctypes.c_uint8], memoryview] | None = None

    def filter(self, pod: Pod | Document) -> Verdicts:
        """Judges every node. Make a Pod first to give it options, or to use it again."""
        if not isinstance(pod, Pod):
            pod = Pod(pod)
        with self._lock:
            if self._buffer is None:
                buffer = (ctypes.c_uint8 * len(self))()
                self._buffer = buffer, memoryview(buffer)
            buffer, view = self._buffer
            if status := lib.osfilter_filter(pod._handle, self._handle, buffer, len(buffer)):
                require(status)
            return Verdicts(view.tobytes(), self._names)

    @contextmanager
    def _updating(self) -> Iterator[_abi.Nodes]:
        with self._lock:
            self._buffer = None
            yield self._handle

    def add(self, nodes: Document) -> None:
        """Appends whatever Nodes() takes, such as the next page of a list."""
        json = to_json(nodes)
        with self._updating() as handle:
            call(lib.osfilter_nodes_add, handle, *json)

    def put(self, node: Document) -> None:
        """Replaces the node of this one's name, which keeps its index, or else appends it."""
        json = to_json(node)
        with self._updating() as handle:
            call(lib.osfilter_nodes_put, handle, *json)

    def put_fields(self, name: str, **node: Unpack[NodeFields]) -> None:
        """put(), from metadata.name, all the labels, and fields of status.nodeInfo and spec."""
        fields = to_node_fields(name, node)
        with self._updating() as handle:
            call(lib.osfilter_nodes_put_fields, handle, fields)

    def remove(self, name: str) -> None:
        """Removes every node of that name, or raises KeyError. Others may move to new indexes."""
        with self._updating() as handle:
            if self.find(name) is None:
                raise KeyError(name)
            # The old names outlive this only if some Verdicts still holds them.
            old_names = weakref.ref(self._names)
            self._names = _Names(handle, self._lock)
            if held := old_names():
                held.detach()
            require(lib.osfilter_nodes_remove(handle, *counted(name)))

    def find(self, name: str) -> int | None:
        """The index of the node of that name, or of the last to be added if there are several."""
        index = ctypes.c_size_t()
        with self._lock:
            status = lib.osfilter_nodes_find(self._handle, *counted(name), index)
        return index.value if is_found(status) else None

    def __contains__(self, node: str | Node) -> bool:
        return self.find(node) is not None if isinstance(node, str) else node in iter(self)

    def __len__(self) -> int:
        with self._lock:
            return int(lib.osfilter_nodes_count(self._handle))

    def _position(self, index: int) -> int:
        if not -len(self) <= index < len(self):
            raise IndexError("node index out of range")
        return index % len(self)

    def __getitem__(self, index: int) -> Node:
        with self._lock:
            index = self._position(index)
            return Node(
                sized(lib.osfilter_nodes_name, self._handle, index).decode(),
                sized(lib.osfilter_nodes_os, self._handle, index).decode(),
            )

    def architecture(self, index: int) -> str:
        """A node's architecture, such as "amd64"; "" where it has none."""
        with self._lock:
            return sized(lib.osfilter_nodes_arch, self._handle, self._position(index)).decode()

    def build(self, index: int) -> str:
        """A Windows node's build, such as "10.0.20348"; "" where it has none."""
        with self._lock:
            return sized(lib.osfilter_nodes_build, self._handle, self._position(index)).decode()

    def unfit_image(self, pod: Pod, index: int) -> ImageUse | None:
        """The image of the pod's that fits a node least, or None if they all fit it."""
        return self._image(lib.osfilter_pod_unfit_image, pod, index)

    def doubtful_image(self, pod: Pod, index: int) -> ImageUse | None:
        """The first whose `doubt` is about a node's platform."""
        return self._image(lib.osfilter_pod_doubtful_image, pod, index)

    def _image(self, find: Callable[..., int], pod: Pod, index: int) -> ImageUse | None:
        image = ctypes.c_size_t()
        with self._lock:
            status = find(pod._handle, self._handle, self._position(index), image)
        return pod.images[image.value] if is_found(status) else None

    def __iter__(self) -> Iterator[Node]:
        with self._lock:
            return iter([self[index] for index in range(len(self))])

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Nodes cannot be copied or pickled")

    def __repr__(self) -> str:
        return f"<Nodes: {len(self)}>"
