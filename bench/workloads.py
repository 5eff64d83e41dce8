"""Seeded scenes for the comparisons. Each is described once, and handed to every renderer in its own terms."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Floats = NDArray[np.float32]
Point = tuple[float, float, float]

EPSILON = 0.001
MAX_STEPS = 512
FAR = 100.0
ALBEDO = 0.7
LAMP: Point = (4.0, 7.0, 8.0)
AMBIENT = 0.1
MANDELBULB = """
float bulb(vec3 p) {
  vec3 z = p;
  float stretch = 1.0, r = 0.0;
  for (int i = 0; i < 8; ++i) {
    r = length(z);
    if (r > 2.0) break;
    float polar = 8.0 * acos(z.y / r), azimuth = 8.0 * atan(z.x, z.z);
    stretch = 8.0 * pow(r, 7.0) * stretch + 1.0;
    z = pow(r, 8.0) * vec3(sin(polar) * sin(azimuth), cos(polar), sin(polar) * cos(azimuth)) + p;
  }
  return 0.5 * log(r) * r / stretch;
}
"""


@dataclass
class Workload:
    """Either a smooth union of `shapes`, or `spheres` as rows of x, y, z, radius and perhaps a colour."""

    camera: Point
    shapes: list[Json] = field(default_factory=list)
    smooth: float = 0.0
    spheres: Floats | None = None
    integrator: str = "normals"
    size: tuple[int, int] = (1920, 1080)
    samples: int = 1
    bounces: int = 0
    fov: float = 45.0

    def write_scene(self, folder: Path) -> Path:
        scene: Json = {
            "image": {"size": self.size, "samples": self.samples, "filter": "box", "exr_type": "float"},
            "camera": {"position": self.camera, "look_at": [0, 0, 0], "fov": self.fov},
            "integrator": {"type": self.integrator, "max_bounces": self.bounces},
            "march": {"epsilon": EPSILON, "max_steps": MAX_STEPS, "max_distance": FAR},
            "background": 1 if self.integrator == "path" else 0,
            "materials": {"clay": {"color": ALBEDO}},
            "objects": self._objects(folder),
        }
        if self.integrator == "phong":
            scene["integrator"].update(ambient=AMBIENT, falloff=False)
            scene["lights"] = [{"type": "point", "position": LAMP}]
            scene["materials"]["clay"].update(type="phong", specular=0.5, shininess=30)
        path = folder / "scene.json"
        path.write_text(json.dumps(scene, indent=1))
        return path

    def _objects(self, folder: Path) -> list[Json]:
        if self.spheres is None:
            shape = {"type": "union", "smooth": self.smooth, "of": self.shapes}
            return [{"type": "sdf", "material": "clay", "shape": shape}]
        names = ["x", "y", "z", "radius", "red", "green", "blue"][: self.spheres.shape[1]]
        header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(self.spheres)}"]
        header += [f"property float {name}" for name in names] + ["end_header\n"]
        (folder / "spheres.ply").write_bytes("\n".join(header).encode() + self.spheres.tobytes())
        return [{"type": "spheres", "file": "spheres.ply", "material": "" if "red" in names else "clay"}]


def two_spheres() -> Workload:
    shapes: list[Json] = [{"type": "sphere", "radius": 1, "translate": at} for at in ([0, 0, 0], [1, 1, 0])]
    return Workload(camera=(0, 0, 5), shapes=shapes)


def mandelbulb() -> Workload:
    return Workload(camera=(1.2, 1.0, 2.4), shapes=[{"type": "glsl", "code": MANDELBULB, "function": "bulb"}])


def blend(count: int, seed: int) -> Workload:
    random = np.random.default_rng(seed)
    typical = 0.9 / count ** (1 / 3)
    shapes = []
    for index in range(count):
        s = typical * random.uniform(0.8, 1.2)
        kinds: list[Json] = [
            {"type": "sphere", "radius": s},
            {"type": "box", "size": [1.8 * s, 1.4 * s, 1.2 * s], "rounding": 0.15 * s},
            {"type": "torus", "major_radius": s, "minor_radius": 0.3 * s},
            {"type": "capsule", "from": [0, -s, 0], "to": [0, s, 0], "radius": 0.4 * s},
        ]
        position = random.uniform(-1, 1, 3) * [2.4, 1.2, 1.2]
        shapes.append(kinds[index % 4] | {"rotate": random.uniform(0, 360, 3).tolist(), "translate": position.tolist()})
    return Workload(camera=(0.5, 0.7, 3.3), shapes=shapes, smooth=typical / 2)


def cloud(count: int, seed: int) -> Workload:
    random = np.random.default_rng(seed)
    centers = random.uniform(-1, 1, (count, 3)) * [3.2, 1.7, 1.2]
    radii = 0.7 / count ** (1 / 3) * random.uniform(0.7, 1.3, count)
    return Workload(camera=(0.8, 1.2, 5.2), spheres=np.column_stack([centers, radii]).astype(np.float32))


def marbles(seed: int) -> Workload:
    random = np.random.default_rng(seed)
    ground, radius = 100.0, 0.2
    rows = [[0, -ground, 0, ground, 0.5, 0.5, 0.5]]
    for across in range(-11, 11):
        for along in range(-11, 11):
            x, z = (np.array([across, along]) + random.uniform(0.2, 0.8, 2)) * 0.8
            y = np.sqrt((ground + radius) ** 2 - x * x - z * z) - ground
            rows.append([x, y, z, radius, *random.uniform(0.1, 0.9, 3)])
    spheres = np.array(rows, dtype=np.float32)
    return Workload((9, 2.5, 3), spheres=spheres, integrator="path", size=(960, 540), samples=16, bounces=8, fov=30)
