"""Triangles for the shapes of the shots, for peers that have no others."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workloads import Json, Point

Doubles = NDArray[np.float64]
Box = tuple[Point, Point]

# It gives the sculpt about 90,000 triangles.
CELL = 0.015


@dataclass
class Mesh:
    vertices: Doubles
    faces: NDArray[np.int64]
    is_smooth: bool

    def as_ply(self) -> bytes:
        count, corners = self.faces.shape
        rows = np.empty(count, dtype=[("corners", "u1"), ("vertices", "<i4", corners)])
        rows["corners"], rows["vertices"] = corners, self.faces
        header = (
            f"ply\nformat binary_little_endian 1.0\nelement vertex {len(self.vertices)}\n"
            "property float x\nproperty float y\nproperty float z\n"
            f"element face {count}\nproperty list uchar int vertex_indices\nend_header\n"
        )
        return header.encode() + self.vertices.astype("<f4").tobytes() + rows.tobytes()


def _lengths(vectors: Doubles) -> Doubles:
    return np.asarray(np.sqrt(np.sum(vectors * vectors, axis=-1)))


def _to_round_cone(shape: Json, points: Doubles) -> Doubles:
    axis = np.subtract(shape["to"], shape["from"])
    height = float(np.linalg.norm(axis))
    along = (points - shape["from"]) @ (axis / height)
    radial = _lengths(points - shape["from"] - np.outer(along, axis / height))
    taper = (shape["from_radius"] - shape["to_radius"]) / height
    nearest = np.clip(along - radial * taper / np.sqrt(1 - taper**2), 0, height)
    return np.asarray(np.hypot(radial, along - nearest) - shape["from_radius"] + nearest * taper)


def _to_ellipsoid(shape: Json, points: Doubles) -> Doubles:
    """Bisects for the Lagrange multiplier of the nearest point."""
    radii = np.array(shape["radii"])
    folded = np.abs(points - shape["center"]) + 1e-7
    low = np.full(len(points), -radii.min() ** 2)
    high = _lengths(folded) * radii.max()
    for _ in range(24):
        middle = (low + high) / 2
        is_outside = _lengths(folded * radii / (radii**2 + middle[:, None])) > 1
        low, high = np.where(is_outside, middle, low), np.where(is_outside, high, middle)
    return np.asarray(high * _lengths(folded / (radii**2 + high[:, None])))


def distance(shape: Json, points: Doubles) -> Doubles:
    if "of" not in shape:
        return {"round_cone": _to_round_cone, "ellipsoid": _to_ellipsoid}[shape["type"]](shape, points)
    sign, width = -1 if shape["type"] == "difference" else 1, shape["smooth"]
    total = sign * distance(shape["of"][0], points)
    for operand in shape["of"][1:]:
        other = distance(operand, points)
        total = np.minimum(total, other) - np.maximum(width - np.abs(total - other), 0) ** 2 / (4 * width)
    return sign * total


def of_field(shape: Json, low: Point, high: Point) -> Mesh:
    from skimage.measure import marching_cubes

    # Only the blocks of cells near the surface are worked out in full.
    block = 4
    blocks = np.moveaxis(np.indices(np.ceil(np.subtract(high, low) / CELL / block).astype(int)), 0, -1)
    values = distance(shape, low + (blocks.reshape(-1, 3) + 0.5) * block * CELL).reshape(blocks.shape[:3])
    for axis in range(3):
        values = np.repeat(values, block, axis)
    near = np.abs(values) < 1.2 * block * CELL
    values[near] = distance(shape, low + np.argwhere(near) * CELL)
    vertices, faces, _, _ = marching_cubes(values, 0)
    return Mesh(low + vertices * CELL, faces, True)


def carved(solid: Box, cuts: Sequence[Box]) -> Mesh:
    """The faces between full and empty cells, of the grid that all the boxes' sides make."""
    sides = [sorted({corner[axis] for box in [solid, *cuts] for corner in box}) for axis in range(3)]

    def is_full(point: Doubles) -> bool:
        inside = [bool(np.all((point > low) & (point < high))) for low, high in [solid, *cuts]]
        return inside[0] and not any(inside[1:])

    quads = []
    for spans in itertools.product(*(itertools.pairwise(own) for own in sides)):
        middle, half = np.mean(spans, axis=1), np.diff(spans)[:, 0] / 2
        for axis, sign in itertools.product(range(3), (-1, 1)):
            out, u, v = np.roll(np.diag(half), -axis, axis=0)
            if is_full(middle) and not is_full(middle + sign * 1.001 * out):
                face = middle + sign * out
                quads.append([face - u - sign * v, face + u - sign * v, face + u + sign * v, face - u + sign * v])
    return Mesh(np.reshape(quads, (-1, 3)), np.arange(4 * len(quads)).reshape(-1, 4), False)


def box(low: Point, high: Point) -> Mesh:
    return carved((low, high), [])


def _revolved(radial: Doubles, height: Doubles, steps: int) -> Mesh:
    turns = np.linspace(0, 2 * np.pi, steps + 1)[:, None]
    vertices = np.stack(np.broadcast_arrays(radial * np.cos(turns), height, radial * np.sin(turns)), axis=-1)
    numbers = np.arange(vertices.size // 3).reshape(vertices.shape[:2])
    faces = np.stack([numbers[:-1, :-1], numbers[:-1, 1:], numbers[1:, 1:], numbers[1:, :-1]], axis=-1)
    return Mesh(vertices.reshape(-1, 3), faces.reshape(-1, 4), False)


def torus(major: float, minor: float, degrees_about_z: float, center: Point) -> Mesh:
    angles = np.linspace(0, 2 * np.pi, 13)
    # A little more, for the same area.
    minor /= float(np.sinc(1 / 12))
    mesh = _revolved(major + minor * np.cos(angles), minor * np.sin(angles), 96)
    cosine, sine = np.cos(np.radians(degrees_about_z)), np.sin(np.radians(degrees_about_z))
    mesh.vertices = mesh.vertices @ np.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]]) + center
    return mesh


def ball(center: ArrayLike, radius: float) -> Mesh:
    angles = np.linspace(-np.pi / 2, np.pi / 2, 7)
    mesh = _revolved(np.cos(angles), np.sin(angles), 12)
    corners = mesh.vertices[mesh.faces]
    area = _lengths(np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])).sum() / 2
    mesh.vertices = mesh.vertices * radius * np.sqrt(4 * np.pi / area) + np.asarray(center)
    return mesh
