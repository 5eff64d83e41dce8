"""Each function takes a shape, or a scene of whose solids it takes the union. `objects` are names to keep to."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Mesh
from ._render import Floats, Progress
from ._scenes import Path, Source, as_scene, file_names, load, open_scene, warn

Corners = Sequence[Sequence[float]]


def distances(solid: Source, points: ArrayLike, *, objects: Sequence[str] = (), threads: int | None = None) -> Floats:
    """The field of a shape or a scene at points with the shape (..., 3). It is negative inside."""
    places = np.asarray(points, np.float64)
    if places.shape[-1:] != (3,):
        raise ValueError(f"points must have the shape (..., 3), not {places.shape}")
    solids = _core.Solids(None, None, objects)
    values = solids.distances(load(open_scene(as_scene(solid))), places, _core.Job(threads, None, None, None))
    warn(solids.notices)
    return values.reshape(places.shape[:-1])


def mesh(
    solid: Source,
    *,
    cell: float | None = None,
    bounds: Corners | None = None,
    objects: Sequence[str] = (),
    threads: int | None = None,
    progress: Progress | None = None,
) -> Mesh:
    """The closed surface of a shape or a scene. `cell` is its finest detail, and `bounds` a box to cut it to."""
    solids = _core.Solids(cell, bounds, objects)
    arrays = solids.mesh(load(open_scene(as_scene(solid))), _core.Job(threads, None, None, progress))
    warn(solids.notices)
    return Mesh(*arrays)


def mesh_to_files(
    solid: Source,
    files: Path | Sequence[Path],
    *,
    cell: float | None = None,
    bounds: Corners | None = None,
    objects: Sequence[str] = (),
    threads: int | None = None,
    progress: Progress | None = None,
) -> None:
    """Does what `octaray mesh` does."""
    solids = _core.Solids(cell, bounds, objects)
    solids.mesh_to_files(load(open_scene(as_scene(solid))), file_names(files), _core.Job(threads, None, None, progress))
    warn(solids.notices)
