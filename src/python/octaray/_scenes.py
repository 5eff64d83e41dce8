"""From what a caller gives to a scene that the library holds."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from . import _core

Path = str | os.PathLike[str]
Source = Path | Mapping[str, Any]
Changes = Mapping[str, Any]
Progress = Callable[[float], object]


def open_scene(scene: Source, changes: Changes | None = None, **image: object) -> _core.SceneFile:
    file = _core.SceneFile(os.fsencode(scene) if isinstance(scene, (str, os.PathLike)) else scene)
    stated = {f"image.{key}": value for key, value in image.items() if value is not None}
    for path, value in (stated | dict(changes or {})).items():
        file.set(path, value)
    return file


def new_job(
    threads: int | None, progress: Progress | None = None, isa: str | None = None, crop: Sequence[int] | None = None
) -> _core.Job:
    if crop is not None and len(crop) != 4:
        raise ValueError("crop must be four numbers: x, y, width and height")
    return _core.Job(threads, isa, crop, progress)


def load(file: _core.SceneFile) -> _core.Scene:
    scene = file.load()
    warn(scene.notices, stacklevel=4)
    return scene


def warn(notices: Iterable[str], stacklevel: int = 3) -> None:
    for notice in notices:
        warnings.warn(notice, stacklevel=stacklevel)


def as_scene(solid: Source) -> Source:
    """A scene has no `type`, and a shape must."""
    return {"objects": [{"type": "sdf", "shape": solid}]} if isinstance(solid, Mapping) and "type" in solid else solid


def file_names(files: Path | Sequence[Path]) -> list[bytes]:
    return [os.fsencode(file) for file in ([files] if isinstance(files, (str, os.PathLike)) else files)]
