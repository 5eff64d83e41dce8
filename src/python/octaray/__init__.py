"""A CPU renderer for implicit surfaces.

A scene is the path of a file, or a dict with a scene file's keys, whose types are in `octaray.keys`. In a dict, a
`file` may also be an array of pixels, `Points` or a `Mesh`.
"""

from . import _core, keys
from ._arrays import Mesh, Points
from ._core import has_denoiser
from ._errors import Error, Location, SceneError
from ._picture import Picture
from ._render import Pick, Session, check, render, render_to_files
from ._solids import distances, mesh, mesh_to_files

__version__ = _core.version
__all__ = [
    "Error", "Location", "Mesh", "Pick", "Picture", "Points", "SceneError", "Session",
    "check", "distances", "has_denoiser", "keys", "mesh", "mesh_to_files", "render", "render_to_files",
]
