"""Time to equal noise, beside Cycles on the same shapes as triangles."""

from __future__ import annotations

import json
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import shots
from renderers import Bench, NotInstalled, read_picture
from workloads import Floats

SAMPLES = 32
TARGETS: dict[str, tuple[Callable[[int], shots.Shot], float]] = {
    "sculpt": (shots.sculpt, 5),
    "room": (shots.room, 6),
    "neon": (shots.neon, 10),
    "cloud": (shots.cloud, 3),
    "triangles": (shots.triangles, 4),
}


@dataclass
class Pair:
    """Two pictures that differ only in their seed, and the time of one."""

    cpu_seconds: float
    pictures: list[Floats]

    def noise(self, level: Floats) -> float:
        """Relative to the level, and without the worst pixel in a thousand."""
        squares = np.mean(np.square((self.pictures[0] - self.pictures[1]) / (level + 0.03)), axis=2)
        return float(np.sort(squares, axis=None)[: squares.size - squares.size // 1000].mean())


def in_cycles(bench: Bench, shot: shots.Shot) -> Pair:
    if shutil.which("blender") is None:
        raise NotInstalled("blender")
    meshes = [[mesh.vertices.tolist(), mesh.faces.tolist(), mesh.is_smooth, name] for mesh, name in shot.parts]
    job = {"scene": shot.scene, "meshes": meshes, "samples": SAMPLES, "threads": bench.threads}
    (bench.folder / "job.json").write_text(json.dumps(job))
    script = str(Path(__file__).parent / "peers" / "cycles.py")
    command = ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", script, "--", str(bench.folder)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    seconds = json.loads((bench.folder / "cycles.json").read_text())["cpu_seconds"]
    return Pair(seconds, [read_picture(bench.folder / f"cycles{seed}.exr") for seed in (1, 2)])


def in_octaray(bench: Bench, shot: shots.Shot) -> Pair:
    scene, output = bench.folder / "scene.json", bench.folder / "octaray.exr"
    scene.write_text(json.dumps(shot.scene))
    for name, contents in shot.files.items():
        (bench.folder / name).write_bytes(contents)
    options = [str(scene), "--spp", str(SAMPLES), "--isa", bench.isa, "--threads", str(bench.threads)]
    program = str(bench.programs / "octaray")
    pictures = []
    for seed in ("1", "2"):
        subprocess.run([program, "render", *options, "--seed", seed, "-q", "-o", str(output)], check=True)
        pictures.append(read_picture(output))
    figures = json.loads(subprocess.check_output([program, "bench", *options, "--json", "--repeat", "2"]))
    return Pair((figures["prepare_seconds"] + figures["render_seconds"]) * bench.threads, pictures)


def level_of(pictures: list[Floats]) -> Floats:
    from scipy.ndimage import uniform_filter

    return np.asarray(uniform_filter(np.mean(pictures, axis=0), (5, 5, 1)), dtype=np.float32)


def compare_shots(bench: Bench, names: list[str], seed: int) -> bool:
    print("| Shot | Cycles, s | octaray, s | Our noise over theirs | Ratio | Target | Means |\n" + "|---" * 7 + "|")
    results = []
    for name in names or TARGETS:
        make, target = TARGETS[name]
        shot = make(seed)
        theirs, ours = in_cycles(bench, shot), in_octaray(bench, shot)
        level = level_of(theirs.pictures + ours.pictures)
        noise = ours.noise(level) / theirs.noise(level)
        ratio = theirs.cpu_seconds / ours.cpu_seconds / noise
        brightness = float(np.mean(ours.pictures) / np.mean(theirs.pictures) - 1)
        agrees = abs(brightness) < 0.03
        verdict = ("" if ratio >= target else " **missed**") + ("" if agrees else " **pictures differ**")
        times = f"{theirs.cpu_seconds:.3g} | {ours.cpu_seconds:.3g}"
        print(f"| {name} | {times} | {noise:.3g} | {ratio:.3g}x | {target}x{verdict} | {brightness:+.1%} |", flush=True)
        results.append(not verdict)
    return all(results)
