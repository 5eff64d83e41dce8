"""Arrays that stand in place of a `file`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

LARGEST_NUMBER = 1e12


def _checked(name: str, values: ArrayLike, least: float = -LARGEST_NUMBER) -> NDArray[Any]:
    array = np.asarray(values)
    if array.dtype.kind not in "buif":
        raise TypeError(f"{name} must be numbers, not {array.dtype}")
    if array.size and not least <= float(array.min()) <= float(array.max()) <= LARGEST_NUMBER:
        raise ValueError(f"{name} must be numbers from {least:g} to {LARGEST_NUMBER:g}, and not NaN")
    return array


def _rows(name: str, values: ArrayLike) -> NDArray[Any]:
    array = _checked(name, values)
    if array.ndim != 2 or array.shape[1] != 3 or not array.size:
        raise ValueError(f"{name} must have the shape (N, 3), with N above 0, not {array.shape}")
    return array


def _for_each(name: str, values: ArrayLike | None, *shape: int, least: float = -LARGEST_NUMBER) -> NDArray[Any]:
    if values is None:
        return np.empty(0)
    array = _checked(name, values, least)
    try:
        return np.broadcast_to(array, shape)
    except ValueError:
        raise ValueError(f"{name} must have the shape {shape}, or be one for all, not {array.shape}") from None


def _is_srgb(array: NDArray[Any]) -> bool:
    """As in a file: uint8 and uint16 are, with white at their highest number."""
    return array.dtype.kind == "u" and array.itemsize <= 2


def _linear(colors: ArrayLike | None, count: int) -> NDArray[Any]:
    array = _for_each("colors", colors, count, 3, least=0)
    if not _is_srgb(array):
        return array
    encoded = np.linspace(0, 1, 256**array.itemsize)
    decoded: NDArray[Any] = np.where(encoded > 0.04045, ((encoded + 0.055) / 1.055) ** 2.4, encoded / 12.92)[array]
    return decoded


class _Arrays:
    def __getstate__(self) -> dict[str, Any]:
        """For pickles and copies: without what the library holds."""
        return {name: value for name, value in vars(self).items() if name != "_data"}


@dataclass(frozen=True, eq=False)
class Points(_Arrays):
    """The `file` of `spheres` or `copies`. Each array after the first has a row for each point, or one for all.

    Colours are linear, or sRGB if they are uint8 or uint16. Velocities are in units a second. `scales` and `rotations`,
    which are quaternions as x, y, z, w, are for copies. The arrays are copied when a scene first uses them.
    """

    positions: ArrayLike
    radii: ArrayLike | None = None
    colors: ArrayLike | None = None
    velocities: ArrayLike | None = None
    scales: ArrayLike | None = None
    rotations: ArrayLike | None = None

    @cached_property
    def _data(self) -> _core.Data:
        positions = _rows("positions", self.positions)
        count = len(positions)
        is_even = self.scales is not None and np.shape(self.scales) == (count,)
        return _core.points_data(
            positions,
            _for_each("radii", self.radii, count, least=0),
            _linear(self.colors, count),
            _for_each("velocities", self.velocities, count, 3),
            _for_each("scales", np.asarray(self.scales)[:, None] if is_even else self.scales, count, 3),
            _for_each("rotations", self.rotations, count, 4),
        )


@dataclass(frozen=True, eq=False)
class Mesh(_Arrays):
    """The `file` of a `mesh`. A face is three numbers of positions, anticlockwise from outside.

    The other arrays have a row for each position. UVs run from the top left of an image, and colours are as in
    `Points`. The arrays are copied when a scene first uses them.
    """

    positions: NDArray[Any]
    faces: NDArray[Any]
    normals: ArrayLike | None = None
    uvs: ArrayLike | None = None
    colors: ArrayLike | None = None

    @cached_property
    def _data(self) -> _core.Data:
        positions, faces = _rows("positions", self.positions), _rows("faces", self.faces)
        count = len(positions)
        if faces.dtype.kind not in "ui" or faces.min() < 0 or faces.max() >= count:
            raise ValueError(f"faces must be whole numbers from 0 to {count - 1}")
        normals, uvs = _for_each("normals", self.normals, count, 3), _for_each("uvs", self.uvs, count, 2)
        return _core.mesh_data(positions, faces, normals, uvs, _linear(self.colors, count))


def _image_data(image: ArrayLike) -> _core.Data:
    pixels = _checked("an image", image)
    if pixels.ndim not in (2, 3) or not pixels.size or pixels.shape[2:] > (4,):
        raise ValueError(f"an image must have the shape (H, W), or (H, W, C) with C up to 4, not {pixels.shape}")
    is_srgb = _is_srgb(pixels)
    if pixels.dtype.kind in "ui" and not is_srgb:
        raise TypeError(f"an image must hold floats, uint8 or uint16, since {pixels.dtype} does not say what is white")
    values = np.atleast_3d(pixels / np.float32(np.iinfo(pixels.dtype).max) if is_srgb else pixels)
    channels = values.shape[2]
    colors = np.broadcast_to(values[..., : 3 if channels > 2 else 1], (*values.shape[:2], 3))
    return _core.image_data(colors, values[..., -1] if channels % 2 == 0 else np.empty(0), is_srgb)


def simplified(value: object, is_file: bool) -> object:
    """A value in a scene as one of the plain kinds that `_core` takes, or itself if it is none."""
    if isinstance(value, (Points, Mesh)):
        return value._data
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    if not hasattr(value, "__array__"):
        return value
    return _image_data(np.asarray(value)) if is_file else np.asarray(value).tolist()
