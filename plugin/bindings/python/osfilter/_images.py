"""What images are built for."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NoReturn

from . import _abi, _header
from ._abi import lib, plain
from ._errors import call, is_found
from ._input import Document, counted, to_json, to_records, to_text
from ._platforms import Platforms, named


@dataclass(frozen=True)
class ImagePlatform:
    """As in an index. An empty string is one that the image does not give."""

    os: str = ""
    architecture: str = ""
    variant: str = ""
    os_version: str = ""


@dataclass(frozen=True)
class Image:
    """What a set holds of an image. One with no platform fits every node."""

    name: str
    platforms: tuple[ImagePlatform, ...]
    is_single_manifest: bool
    error: str
    caveat: str = ""
    index_digest: str = ""


@dataclass(frozen=True)
class ImageUse:
    """One container's or volume's image, and what was known of it when the pod was made."""

    container: str
    image: str
    built_for: str
    error: str
    is_missing: bool
    doubt: str = ""
    """Why it may or may not run on some platform, as a stable word. See osfilter_image_use."""
    doubt_message: str = ""
    is_volume: bool = False
    skipped: str = ""
    """Why it was not looked for, as a stable word such as "placeholder". `error` explains it."""


class Images:
    """Images by their names, exactly as pods spell them. You fetch, and the library matches.

    Pass a set as `images=`, even an empty one. The Pod or Reply then has `missing_images`: fetch
    those, put them here, and ask again. Threads take turns to use a set.
    """

    __slots__ = ("_handle", "_lock")

    def __init__(self) -> None:
        self._handle = _abi.Images()
        self._lock = threading.RLock()
        call(lib.osfilter_images_new, self._handle)

    def put(self, name: str, index_or_config: Document) -> None:
        """Adds or replaces an image, from its index or from the config of a single manifest."""
        json = to_json(index_or_config)
        with self._lock:
            call(lib.osfilter_images_put, self._handle, *counted(name), *json)

    def put_fields(
        self,
        name: str,
        platforms: Iterable[ImagePlatform] = (),
        *,
        is_single_manifest: bool = False,
        error: str = "",
        caveat: str = "",
        index_digest: str = "",
    ) -> None:
        """put() without the JSON.

        `error` records why the image could not be read, and `caveat` why `platforms` may be out
        of date. `index_digest` is that of its tag's index, where its own digest is one variant.
        """
        fields = _header.ImageFields(
            ctypes.sizeof(_header.ImageFields),
            is_single_manifest,
            to_text(name),
            *to_records(_header.ImagePlatform, platforms, *ImagePlatform.__annotations__),
            to_text(error),
            to_text(caveat),
            to_text(index_digest),
        )
        with self._lock:
            call(lib.osfilter_images_put_fields, self._handle, fields)

    def get(self, name: str) -> Image | None:
        """A copy of what the set holds of an image."""
        found = _header.ImageFields(ctypes.sizeof(_header.ImageFields))
        with self._lock:
            if not is_found(lib.osfilter_images_get(self._handle, *counted(name), found)):
                return None
            platforms = found.platforms[: found.platform_count]
            return plain(Image, found, platforms=tuple(plain(ImagePlatform, p) for p in platforms))

    def fitting(self, name: str, platforms: Platforms) -> frozenset[str]:
        """Those of the list on which an image surely runs. Raises KeyError if the set lacks it."""
        bits = ctypes.c_uint64()
        with self._lock:
            status = lib.osfilter_images_fitting(
                self._handle, *counted(name), platforms._handle, bits
            )
        if not is_found(status):
            raise KeyError(name)
        return named(platforms._names, bits.value)

    def __getitem__(self, name: str) -> Image:
        if image := self.get(name):
            return image
        raise KeyError(name)

    def __contains__(self, name: str) -> bool:
        return self.get(name) is not None

    __iter__ = None  # The library does not list a set.

    def __reduce__(self) -> NoReturn:
        raise TypeError("an Images cannot be copied or pickled")
