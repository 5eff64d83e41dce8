"""Writes scenes/knot.ply: beads that swarm about a trefoil knot."""

import colorsys
import math
import random
import struct
from pathlib import Path

COUNT = 24_000


def bead(chance: random.Random) -> bytes:
    turn = chance.random()
    angle = 2 * math.pi * turn
    ring = 1.25 + 0.55 * math.cos(3 * angle)
    on_knot = (ring * math.cos(2 * angle), ring * math.sin(2 * angle), 0.6 * math.sin(3 * angle))
    stray = 0.1 * math.exp(chance.gauss(0, 0.45))
    x, y, z = (coordinate + chance.gauss(0, stray) for coordinate in on_knot)
    radius = 0.0016 / stray * math.exp(chance.gauss(0, 0.4))
    hue = 0.93 + 0.17 * math.sin(angle) + chance.gauss(0, 0.015)
    color = colorsys.hsv_to_rgb(hue % 1, 0.1 if chance.random() < 0.08 else 0.75, 0.95)
    return struct.pack("<4f3B", x, y, z, min(radius, 0.07), *(round(255 * channel) for channel in color))


def main() -> None:
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {COUNT}"]
    header += [f"property float {name}" for name in ("x", "y", "z", "pscale")]
    header += [f"property uchar {name}" for name in ("red", "green", "blue")]
    chance = random.Random(1)
    body = b"".join(bead(chance) for _ in range(COUNT))
    (Path(__file__).parent.parent / "scenes/knot.ply").write_bytes("\n".join([*header, "end_header\n"]).encode() + body)


if __name__ == "__main__":
    main()
