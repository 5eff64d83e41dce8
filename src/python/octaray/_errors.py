from typing import NamedTuple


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
