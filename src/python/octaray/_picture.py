from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

Floats = NDArray[np.float32]
Stats = dict[str, Any]

LAYERS_OF_PASSES = {"depth": "Z", "normal": "N", "position": "P"}


class Picture(dict[str, Floats]):
    """Linear, premultiplied channels by their names in an EXR, such as "R", "A" and "Z", each with its top row first.

    A notebook shows it as the PNG that the scene would give.
    """

    def __init__(self, channels: list[str], pixels: Floats, stats: Stats, encode: Callable[[], bytes]) -> None:
        super().__init__(zip(channels, np.moveaxis(pixels, 2, 0)))
        self._channels, self._pixels, self._encode = channels, pixels, encode
        self.stats = stats

    @staticmethod
    def _of(rendered: _core.Print) -> Picture:
        return Picture(rendered.channels, rendered.pixels, rendered.stats, rendered.png)

    @property
    def rgb(self) -> Floats:
        """With the shape (H, W, 3)."""
        return self._pixels[..., :3]

    @property
    def rgba(self) -> Floats:
        return self._pixels[..., :4]

    def __missing__(self, name: str) -> Floats:
        """A layer or a pass, such as "albedo" or "depth": of the shape (H, W, C), or (H, W) if it has one channel."""
        layer = LAYERS_OF_PASSES.get(name, name)
        numbers = [i for i, channel in enumerate(self._channels) if channel.split(".")[0] == layer]
        if not numbers:
            raise KeyError(f"{name!r} is not among the channels {', '.join(self)}")
        pixels: Floats = self._pixels[..., numbers[0] if len(numbers) == 1 else slice(numbers[0], numbers[-1] + 1)]
        return pixels

    def png(self) -> bytes:
        """The bytes of a PNG file, with the scene's exposure and view."""
        return self._encode()

    def _repr_png_(self) -> bytes:
        return self.png()

    def __repr__(self) -> str:
        height, width, _ = self._pixels.shape
        return f"<octaray.Picture {width}x{height}: {', '.join(self)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Picture, (self._channels, self._pixels, self.stats, partial(bytes, self.png()))
