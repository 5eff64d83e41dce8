"""What a frame costs with the shutter open, over the same frame with it shut."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

import shots
from renderers import Bench
from workloads import Json

RIGID = 1.3
DEFORMING = 2.0
SIZE = (640, 480)
SAMPLES = 64
SHUTTER = 0.5


def keys(middle: ArrayLike, step: ArrayLike) -> Json:
    """It is at `middle` at frame 2."""
    return {"keys": {"1": np.subtract(middle, step).tolist(), "3": np.add(middle, step).tolist()}}


def flying(item: Json) -> None:
    item |= {"translate": keys([0, 0, 0], [0.3, 0, 0]), "rotate": keys([0, 0, 0], [0, 30, 0])}


def camera(seed: int) -> shots.Shot:
    shot = shots.sculpt(seed)
    shot.scene["camera"]["position"] = keys(shot.scene["camera"]["position"], [0.8, 0, 0])
    return shot


def rigid(make: Callable[[int], shots.Shot]) -> Callable[[int], shots.Shot]:
    def moving(seed: int) -> shots.Shot:
        shot = make(seed)
        flying(shot.scene["objects"][0])
        return shot

    return moving


def balls(count: int) -> Callable[[int], shots.Shot]:
    def make(seed: int) -> shots.Shot:
        shot = shots.sculpt(seed)
        random = np.random.default_rng(seed)
        shot.scene["objects"][:1] = [
            {"type": "sphere", "radius": 0.8 / count ** (1 / 3) / 2, "material": "clay",
             "translate": keys(place, random.normal(0, 0.15, 3))}
            for place in random.uniform([-1, 0.2, -1], [1, 2, 1], (count, 3))
        ]
        return shot

    return make


def particles(seed: int) -> shots.Shot:
    shot = shots.sculpt(seed)
    random = np.random.default_rng(seed)
    places = random.uniform([-1, 0, -1], [1, 2, 1], (100_000, 3))
    velocities = 2 * np.cross([0, 1, 0], places) + random.normal(0, 0.2, places.shape)
    properties = "".join(f"property float {name}\n" for name in ("x", "y", "z", "vx", "vy", "vz"))
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(places)}\n{properties}end_header\n"
    shot.files["swirl.ply"] = header.encode() + np.hstack([places, velocities]).astype("<f4").tobytes()
    shot.scene["objects"][0] = {"type": "spheres", "file": "swirl.ply", "radius": 0.004, "material": "clay"}
    return shot


def lamp(seed: int) -> shots.Shot:
    shot = shots.sculpt(seed)
    shot.scene["lights"].append({"type": "point", "intensity": 30, "position": keys([1, 4, 2], [0.5, 0, 0])})
    return shot


def limbs(speed: float) -> Callable[[int], shots.Shot]:
    def make(seed: int) -> shots.Shot:
        shot = shots.sculpt(seed)
        random = np.random.default_rng(seed)
        for part in shot.scene["objects"][0]["shape"]["of"][0]["of"]:
            step = random.normal(size=3)
            part["translate"] = keys([0, 0, 0], speed * step / np.linalg.norm(step))
        return shot

    return make


ROWS: dict[str, tuple[Callable[[int], shots.Shot], float]] = {
    "camera": (camera, RIGID),
    "field": (rigid(shots.sculpt), RIGID),
    "mesh": (rigid(shots.triangles), RIGID),
    "lamp": (lamp, RIGID),
    "5-balls": (balls(5), RIGID),
    "200-balls": (balls(200), RIGID),
    "particles": (particles, RIGID),
    "slow-limbs": (limbs(0.1), DEFORMING),
    "fast-limbs": (limbs(0.8), DEFORMING),
}


def seconds(bench: Bench, shutter: float) -> float:
    command = [bench.programs / "octaray", "bench", bench.folder / "motion.json", "--json", "--repeat", 1,
               "--isa", bench.isa, "--threads", bench.threads, "--set", f"camera.shutter={shutter}"]
    report = json.loads(subprocess.run([str(word) for word in command], check=True, capture_output=True).stdout)
    return float(report["prepare_seconds"] + report["render_seconds"])


def measure_motion(bench: Bench, names: list[str], seed: int) -> bool:
    print("| What moves | Still, s | Blurred, s | Ratio | Target |\n" + "|---" * 5 + "|")
    is_good = True
    for name in names or ROWS:
        make, target = ROWS[name]
        shot = make(seed)
        shot.scene["image"] |= {"size": SIZE, "samples": SAMPLES, "frame": 2}
        for file, contents in (shot.files | {"motion.json": json.dumps(shot.scene).encode()}).items():
            (bench.folder / file).write_bytes(contents)
        runs = [(seconds(bench, 0), seconds(bench, SHUTTER)) for _ in range(min(bench.repeat, 3))]
        still, blurred = np.min(runs, axis=0)
        print(f"| {name} | {still:.3g} | {blurred:.3g} | {blurred / still:.2f} | {target} |", flush=True)
        is_good = is_good and blurred <= target * still
    return is_good
