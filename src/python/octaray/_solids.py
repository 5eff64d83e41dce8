"""Each function takes a shape, or a scene of whose solids it takes the union. `objects` are names to keep to."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Mesh
from ._picture import Floats
from ._scenes import Changes, Path, Progress, Source, as_scene, file_names, load, new_job, open_scene, warn


def _solids(objects: Sequence[str], cell: float | None = None, bounds: ArrayLike | None = None) -> _core.Solids:
    if bounds is not None and np.size(bounds) != 6:
        raise ValueError("bounds must be two corners of three numbers each")
    corners = None if bounds is None else np.reshape(bounds, (2, 3)).tolist()
    return _core.Solids(cell, corners, [objects] if isinstance(objects, str) else objects)


def distances(
    solid: Source,
    points: ArrayLike,
    *,
    objects: Sequence[str] = (),
    frame: int | None = None,
    set: Changes | None = None,
    threads: int | None = None,
) -> Floats:
    """The field of a shape or a scene at points with the shape (..., 3). It is negative inside."""
    places = np.asarray(points, np.float64)
    if places.shape[-1:] != (3,):
        raise ValueError(f"points must have the shape (..., 3), not {places.shape}")
    solids = _solids(objects)
    values = solids.distances(load(open_scene(as_scene(solid), set, frame=frame)), places, new_job(threads))
    warn(solids.notices)
    return values.reshape(places.shape[:-1])


def mesh(
    solid: Source,
    *,
    cell: float | None = None,
    bounds: ArrayLike | None = None,
    objects: Sequence[str] = (),
    frame: int | None = None,
    set: Changes | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Mesh:
    """The closed surface of a shape or a scene. `cell` is its finest detail, and `bounds` a box to cut it to."""
    solids = _solids(objects, cell, bounds)
    arrays = solids.mesh(load(open_scene(as_scene(solid), set, frame=frame)), new_job(threads, progress))
    warn(solids.notices)
    return Mesh(*arrays)


def mesh_to_files(
    solid: Source,
    files: Path | Sequence[Path],
    *,
    cell: float | None = None,
    bounds: ArrayLike | None = None,
    objects: Sequence[str] = (),
    frame: int | None = None,
    set: Changes | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> None:
    """Does what `octaray mesh` does."""
    solids = _solids(objects, cell, bounds)
    scene = load(open_scene(as_scene(solid), set, frame=frame))
    solids.mesh_to_files(scene, file_names(files), new_job(threads, progress))
    warn(solids.notices)
