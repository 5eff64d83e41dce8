"""Seeded shots such as people really render: each is an octaray scene, and the same as triangles."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import meshes
from workloads import Json

SIZE = (480, 360)
BOUNCES = 6
STUDIO = Path(__file__).resolve().parent.parent / "scenes" / "studio.exr"


@dataclass
class Shot:
    scene: Json
    parts: list[tuple[meshes.Mesh, str]] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)

    def add(self, item: Json, mesh: meshes.Mesh, material: str) -> None:
        self.scene["objects"].append(item | {"material": material})
        self.parts.append((mesh, material))


def plastic(color: list[float], roughness: float) -> Json:
    """Cycles 3.4 makes it about a tenth brighter than OpenPBR does, so bright floors and walls are plain diffuse."""
    return {"type": "principled", "base_color": color, "specular_roughness": roughness}


def glow(color: list[float], luminance: float) -> Json:
    return {"color": 0, "emission_color": color, "emission_luminance": luminance}


def empty_shot(position: list[float], fov: float, materials: Json) -> Shot:
    return Shot(
        {
            "image": {"size": SIZE, "filter": "box", "exr_type": "float"},
            "camera": {"position": position, "look_at": [0, 1, 0], "fov": fov},
            "integrator": {"max_bounces": BOUNCES},
            "background": 0,
            "lights": [],
            "materials": materials | {"clay": plastic([0.7, 0.35, 0.2], 0.3)},
            "objects": [],
        }
    )


def add_sculpt(shot: Shot, random: np.random.Generator) -> None:
    """Limbs that branch from a trunk, with lumps at their ends and a few hollows."""
    joints = [(np.array([0, 0.1, 0]), 0.3), (np.array([0, 1.0, 0]), 0.28)]
    parts: list[Json] = []

    def limb(start: int, end: int) -> None:
        (a, a_radius), (b, b_radius) = joints[start], joints[end]
        ends = {"from": a.tolist(), "to": b.tolist(), "from_radius": a_radius, "to_radius": b_radius}
        parts.append({"type": "round_cone"} | ends)

    limb(0, 1)
    while len(parts) < 36:
        parent = int(random.integers(1, len(joints)))
        step = random.normal(size=3)
        end = joints[parent][0] + step / np.linalg.norm(step) * random.uniform(0.35, 0.6)
        if np.linalg.norm(end - [0, 1.1, 0]) > 1:
            continue
        joints.append((end, max(0.05, joints[parent][1] * random.uniform(0.5, 0.8))))
        limb(parent, len(joints) - 1)
        if len(parts) % 3 == 2:
            radii = (joints[-1][1] * random.uniform(1, 2, 3)).tolist()
            parts.append({"type": "ellipsoid", "radii": radii, "center": end.tolist()})
    hollows = [
        {"type": "ellipsoid", "radii": random.uniform(0.15, 0.3, 3).tolist(), "center": center.tolist()}
        for center in random.uniform(-0.4, 0.4, (4, 3)) + [0, 1, 0.2]
    ]
    shape = {"type": "difference", "smooth": 0.05, "of": [{"type": "union", "smooth": 0.1, "of": parts}, *hollows]}
    shot.add({"type": "sdf", "shape": shape}, meshes.of_field(shape, (-1.5, -0.3, -1.5), (1.5, 2.6, 1.5)), "clay")


def add_floor(shot: Shot) -> None:
    shot.add({"type": "plane"}, meshes.box((-1000, -1, -1000), (1000, 0, 1000)), "floor")


def sculpt(seed: int) -> Shot:
    shot = empty_shot([1.5, 1.9, 3.6], 36, {"floor": {"color": [0.5, 0.5, 0.5]}})
    shot.scene["lights"] = [{"type": "environment", "file": str(STUDIO)}]
    add_sculpt(shot, np.random.default_rng(seed))
    add_floor(shot)
    return shot


def triangles(seed: int) -> Shot:
    """The sculpt's shot, with Cycles' own triangles for octaray too."""
    shot = sculpt(seed)
    shot.files = {f"{material}.ply": mesh.as_ply() for mesh, material in shot.parts}
    shot.scene["objects"] = [
        {"type": "mesh", "file": f"{material}.ply", "material": material, "crease_angle": 180 * mesh.is_smooth}
        for mesh, material in shot.parts
    ]
    return shot


def cloud(seed: int) -> Shot:
    shot = empty_shot([1.5, 1.9, 3.6], 36, {"floor": {"color": [0.5, 0.5, 0.5]}})
    shot.scene["materials"]["clay"] = {"type": "volume", "density": 8, "albedo": [0.9, 0.9, 0.9], "anisotropy": 0.3}
    shot.scene["background"] = [0.15, 0.2, 0.3]
    shot.scene["lights"] = [{"type": "sun", "direction": [1, -0.9, -0.4], "intensity": 4}]
    add_sculpt(shot, np.random.default_rng(seed))
    add_floor(shot)
    return shot


def room(seed: int) -> Shot:
    shot = empty_shot([2.2, 1.6, 3.4], 55, {"plaster": {"color": [0.7, 0.68, 0.62]}})
    shot.scene["background"] = [1.5, 1.9, 2.6]
    shot.scene["lights"] = [{"type": "sun", "direction": [1, -0.6, -0.3], "intensity": 12}]
    random = np.random.default_rng(seed)
    add_sculpt(shot, random)
    outside = ((-3.2, -0.2, -4.2), (3.2, 3.2, 4.2))
    windows = [((-3.5, 0.9, z - 0.6), (-2.5, 2.4, z + 0.6)) for z in random.uniform(-0.3, 0.3, 3) + [-2.4, 0, 2.4]]
    cuts = [((-3.0, 0.0, -4.0), (3.0, 3.0, 4.0)), *windows]
    boxes = [
        {"type": "box", "size": np.subtract(high, low).tolist(), "center": (np.add(low, high) / 2).tolist()}
        for low, high in [outside, *cuts]
    ]
    shot.add({"type": "sdf", "shape": {"type": "difference", "of": boxes}}, meshes.carved(outside, cuts), "plaster")
    return shot


def neon(seed: int) -> Shot:
    materials = {
        "floor": plastic([0.2, 0.2, 0.2], 0.25),
        "pink": glow([1, 0.1, 0.5], 25),
        "cyan": glow([0.1, 0.8, 1], 25),
        "bulb": glow([1, 0.75, 0.4], 60),
    }
    shot = empty_shot([1.8, 2.0, 4.4], 40, materials)
    random = np.random.default_rng(seed)
    add_sculpt(shot, random)
    add_floor(shot)
    for material, radius, tilt in (("pink", 1.5, random.uniform(15, 35)), ("cyan", 1.65, random.uniform(-35, -15))):
        ring = {"type": "torus", "major_radius": radius, "minor_radius": 0.015}
        placed = {"type": "sdf", "shape": ring, "rotate": [0, 0, tilt], "translate": [0, 1.2, 0]}
        shot.add(placed, meshes.torus(radius, 0.015, tilt, (0, 1.2, 0)), material)
    for center in random.uniform([-6, 0.1, -8], [6, 3, 2], (200, 3)):
        shot.add({"type": "sphere", "radius": 0.025, "center": center.tolist()}, meshes.ball(center, 0.025), "bulb")
    return shot
