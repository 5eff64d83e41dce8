from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import Location
from ._scenes import Changes, Path, Source, file_names, load, open_scene

Floats = NDArray[np.float32]
Progress = Callable[[float], object]
Stats = dict[str, Any]


class Picture(dict[str, Floats]):
    """Linear, premultiplied channels by their names in an EXR, such as "R", "A" and "Z", each with its top row first.

    A notebook shows it as the PNG that the scene would give.
    """

    def __init__(self, rendered: _core.Print) -> None:
        self._rendered = rendered
        self.stats: Stats = rendered.stats
        super().__init__(zip(rendered.channels, np.moveaxis(rendered.pixels, 2, 0)))

    @property
    def rgb(self) -> Floats:
        """With the shape (H, W, 3)."""
        return self._rendered.pixels[..., :3]

    @property
    def rgba(self) -> Floats:
        return self._rendered.pixels[..., :4]

    def layer(self, name: str) -> Floats:
        """The channels of a layer such as "N" or "albedo", with the shape (H, W, C)."""
        numbers = [i for i, channel in enumerate(self._rendered.channels) if channel.startswith(name + ".")]
        if not numbers:
            raise KeyError(f"there is no layer {name!r} among the channels {', '.join(self)}")
        return self._rendered.pixels[..., numbers[0]:numbers[-1] + 1]

    def png(self) -> bytes:
        """The bytes of a PNG file, with the scene's exposure and view."""
        return self._rendered.png()

    def _repr_png_(self) -> bytes:
        return self.png()

    def __repr__(self) -> str:
        height, width, _ = self._rendered.pixels.shape
        return f"<octaray.Picture {width}x{height}: {', '.join(self)}>"

    def __reduce__(self) -> tuple[type, tuple[dict[str, Floats]]]:
        """It is pickled as a plain dict, so that a pool of processes can return it."""
        return dict, (dict(self),)


def render(
    scene: Source,
    *,
    size: Sequence[int] | None = None,
    samples: int | None = None,
    passes: Sequence[str] | None = None,
    frame: int | None = None,
    set: Changes | None = None,
    crop: Sequence[int] | None = None,
    threads: int | None = None,
    isa: str | None = None,
    progress: Progress | None = None,
) -> Picture:
    """Renders a file, or a dict with a scene file's keys, to arrays.

    `size`, `samples`, `passes` and `frame` replace those keys of `image`, and `set` any others by their paths, as in
    {"objects.ball.radius": 2}. `crop` is x, y, width and height. `progress` is told the share that is done.
    """
    loaded = load(open_scene(scene, set, size=size, samples=samples, passes=passes, frame=frame))
    return Picture(_core.render(loaded, _core.Job(threads, isa, crop, progress)))


def render_to_files(
    scene: Source,
    files: Path | Sequence[Path],
    *,
    size: Sequence[int] | None = None,
    samples: int | None = None,
    passes: Sequence[str] | None = None,
    frame: int | None = None,
    frames: Iterable[int] | None = None,
    set: Changes | None = None,
    crop: Sequence[int] | None = None,
    threads: int | None = None,
    isa: str | None = None,
    progress: Progress | None = None,
) -> None:
    """Does what `octaray render` does. With `frames`, each file is a clip or has #### in its name."""
    numbers = None if frames is None else list(frames)
    file = open_scene(scene, set, size=size, samples=samples, passes=passes, frame=numbers[0] if numbers else frame)
    loaded, job = load(file), _core.Job(threads, isa, crop, progress)
    if numbers is None:
        _core.render_to_files(loaded, file_names(files), job)
    else:
        _core.render_sequence(file, numbers, file_names(files), job)


def check(scene: Source, *, set: Changes | None = None) -> None:
    """Raises the `SceneError` that rendering would raise, if any."""
    _core.check(load(open_scene(scene, set)))


class Pick(NamedTuple):
    """What is seen at a place in the picture. The name is as in a Cryptomatte."""

    name: str
    material: str
    position: tuple[float, float, float]
    distance: float
    location: Location


class Session:
    """A scene that stays prepared, with a film that gains samples. After a change it builds only what that touches."""

    def __init__(
        self, scene: Source, *, set: Changes | None = None, threads: int | None = None, isa: str | None = None
    ) -> None:
        self._session = _core.Session(load(open_scene(scene, set)))
        self._threads, self._isa = threads, isa

    def _job(self, progress: Progress | None = None) -> _core.Job:
        return _core.Job(self._threads, self._isa, None, progress)

    def update(self, scene: Source, *, set: Changes | None = None) -> None:
        """Replaces the scene, and clears the film."""
        self._session.update(load(open_scene(scene, set)))

    def camera(self) -> dict[str, Any]:
        """The camera's keys, with its `position` and `look_at` stated, whatever placed it there."""
        lines = (line.split(": ", 1) for line in self._session.camera(self._job()))
        return {key: json.loads(value) for key, value in lines}

    def set_camera(self, camera: Mapping[str, Any]) -> None:
        """Replaces all of the camera's keys, and clears the film."""
        self._session.set_camera(load(open_scene({"camera": camera})))

    @property
    def samples(self) -> int:
        """How many the film has."""
        return self._session.samples()[0]

    def add_samples(self, count: int, *, progress: Progress | None = None) -> Stats:
        """Adds them to each pixel, until it has `image.samples`. If it is interrupted, the same call goes on."""
        return self._session.add_samples(count, self._job(progress))

    def picture(self) -> Picture:
        """The film as it is now."""
        return Picture(self._session.picture(self._job()))

    def render(self, *, progress: Progress | None = None) -> Picture:
        """Adds all the samples that are missing, and gives the picture."""
        stats = self.add_samples(self._session.samples()[1], progress=progress)
        picture = self.picture()
        picture.stats = stats
        return picture

    def render_to_files(self, files: Path | Sequence[Path], *, progress: Progress | None = None) -> None:
        """Renders the whole frame, and leaves the film as it is."""
        self._session.render_to_files(file_names(files), self._job(progress))

    def pick(self, x: float, y: float) -> Pick | None:
        """At a place in pixels from the top left corner, so the middle of the first pixel is 0.5, 0.5."""
        found = self._session.pick(x, y, self._job())
        return Pick(*found[:4], Location(*found[4])) if found else None
