from typing import NamedTuple

# The library speaks of files and of the command's options.
PYTHON_WORDS = {
    "give --bounds": "give `bounds`",
    "with --object": "with `objects`",
    "'radius' or 'pscale' property": "`radii`, nor a 'radius' or 'pscale' property",
    "an image cannot stand for this file": "a bare array is an image; points need `Points`, and triangles a `Mesh`",
}


class Location(NamedTuple):
    """A file with a line and a column from 1 or, with both 0, a path in a dict such as `objects.0.radius`."""

    source: str
    line: int
    column: int


class Error(Exception):
    """A failure, with a message that can be shown as it is."""

    __module__ = "octaray"


class SceneError(Error):
    """A fault in a scene."""

    __module__ = "octaray"

    def __init__(self, message: str, location: tuple[str, int, int] = ("", 0, 0)) -> None:
        super().__init__(message)
        self.location = Location(*location)


def scene_error(message: str, location: tuple[str, int, int]) -> SceneError:
    for words, own in PYTHON_WORDS.items():
        message = message.replace(words, own)
    return SceneError(message, location)
