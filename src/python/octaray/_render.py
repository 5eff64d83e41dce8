from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from . import _core
from ._errors import Location
from ._picture import Picture, Stats
from ._scenes import Changes, Path, Progress, Source, file_names, load, new_job, open_scene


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
    return Picture._of(_core.render(loaded, new_job(threads, progress, isa, crop)))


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
    loaded, job = load(file), new_job(threads, progress, isa, crop)
    if numbers is None:
        _core.render_to_files(loaded, file_names(files), job)
    else:
        _core.render_sequence(file, numbers, file_names(files), job)


def check(scene: Source, *, frame: int | None = None, set: Changes | None = None) -> None:
    """Raises the `SceneError` that rendering would raise, if any."""
    _core.check(load(open_scene(scene, set, frame=frame)))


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
        self,
        scene: Source,
        *,
        size: Sequence[int] | None = None,
        samples: int | None = None,
        passes: Sequence[str] | None = None,
        frame: int | None = None,
        set: Changes | None = None,
        threads: int | None = None,
        isa: str | None = None,
    ) -> None:
        self._image = {"size": size, "samples": samples, "passes": passes}
        self._session = _core.Session(load(open_scene(scene, set, frame=frame, **self._image)))
        self._threads, self._isa = threads, isa

    def _job(self, progress: Progress | None = None) -> _core.Job:
        return new_job(self._threads, progress, self._isa)

    def update(self, scene: Source, *, frame: int | None = None, set: Changes | None = None) -> None:
        """Replaces the scene, and clears the film. The session's own `size`, `samples` and `passes` still hold."""
        self._session.update(load(open_scene(scene, set, frame=frame, **self._image)))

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
        return Picture._of(self._session.picture(self._job()))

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
