"""Times octaray beside its peers, checks that the pictures agree, and prints each ratio against its target."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from final_frames import TARGETS, compare_shots
from fractal_peer import ROWS as FRACTAL_ROWS, compare_fractals
from interactive import time_interaction
from mesh_figures import measure_meshes
from motion_costs import ROWS as MOTION_ROWS, measure_motion
from public_fields import compare_fields
from renderers import Bench, NotInstalled, Run
from shadertoy import Trial, compare_folder
from workloads import Floats, Workload, blend, cloud, mandelbulb, marbles, two_spheres


@dataclass
class Row:
    name: str
    make: Callable[[], Workload]
    peer: Callable[[Bench, Workload], Run]
    target: float


def path_traced(work: Workload, size: tuple[int, int]) -> Workload:
    return replace(work, integrator="path", bounces=4, samples=4, size=size)


def rows(seed: int) -> list[Row]:
    return [
        Row("two-spheres", two_spheres, Bench.llvmpipe, 3),
        Row("blend-24", lambda: blend(24, seed), Bench.llvmpipe, 20),
        Row("blend-500", lambda: blend(500, seed), Bench.llvmpipe, 200),
        # No peer finishes this one: it may take four times as long as our own blend of 500.
        Row("blend-5000", lambda: blend(5000, seed), lambda bench, _: bench.octaray(blend(500, seed)), 0.25),
        Row("cloud-100", lambda: cloud(100, seed), Bench.embree, 2),
        Row("cloud-10000", lambda: cloud(10_000, seed), Bench.embree, 3),
        Row("cloud-1000000", lambda: cloud(1_000_000, seed), Bench.embree, 2),
        Row("glsl-mandelbulb", mandelbulb, Bench.llvmpipe, 2),
        Row("phong-cloud-10000", lambda: replace(cloud(10_000, seed), integrator="phong"), Bench.povray, 8),
        Row("path-marbles", lambda: marbles(seed), Bench.ospray, 2),
        Row("path-blend-24", lambda: path_traced(blend(24, seed), (960, 540)), Bench.llvmpipe, 6),
        Row("path-blend-500", lambda: path_traced(blend(500, seed), (480, 270)), Bench.llvmpipe, 50),
    ]


def root_mean_square(values: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


def agreement(bench: Bench, work: Workload, ours: Run, theirs: Run) -> tuple[bool, str, float]:
    """Whether the pictures agree, by what measure, and our error over theirs."""
    if work.integrator == "path":
        reference = bench.octaray_picture(work, "--spp", str(32 * work.samples), "--seed", "1")
        brightness = float(ours.picture.mean() / theirs.picture.mean() - 1)
        error = root_mean_square(ours.picture - reference) / root_mean_square(theirs.picture - reference)
        return abs(brightness) < 0.01, f"mean {brightness:+.2%}, error x{error:.2f}", error
    picture, other = ours.picture, theirs.picture
    if theirs.name == "octaray":
        # Our own unpruned marcher stands in for a peer, on a part of the picture.
        other = bench.octaray_picture(work, "--set", "march.prune=false", "--crop", "896,512,128,64")
        picture = picture[512:576, 896:1024]
    # A fractal's normal turns with where in the tolerance a ray happens to stop.
    apart = 0.4 if work.shapes and work.shapes[0]["type"] == "glsl" else 0.1
    alike = float(np.mean(np.abs(picture - other).max(axis=2) < apart))
    return alike > 0.97, f"{alike:.1%} of pixels alike", 1


def measure(bench: Bench, row: Row) -> bool:
    work = row.make()
    try:
        theirs = row.peer(bench, work)
    except NotInstalled as missing:
        print(f"| {row.name} | {missing} is not installed | | | | | |")
        return True
    builds_apart = theirs.name in ("embree", "ospray")

    def seconds(run: Run) -> float:
        return run.render if builds_apart else run.prepare + run.render

    ours = bench.octaray(work)
    ratio = seconds(theirs) / seconds(ours)
    agrees, notes, error = agreement(bench, work, ours, theirs)
    if theirs.name == "ospray":
        ratio /= error**2
    reached = ratio >= row.target
    if theirs.name == "embree":
        notes += f", build {ours.prepare * 1000:.3g} ms against {theirs.prepare * 1000:.3g}"
        reached = reached and ours.prepare <= max(1.5 * theirs.prepare, 0.01)
    verdict = ("" if reached else " **missed**") + ("" if agrees else " **pictures differ**")
    times = f"{seconds(theirs) * 1000:.4g} | {seconds(ours) * 1000:.3g}"
    print(f"| {row.name} | {theirs.name} | {times} | {ratio:.3g}x | {row.target}x{verdict} | {notes} |")
    return reached and agrees


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/bench", description=__doc__)
    parser.add_argument("names", nargs="*", help="rows to run; default: all", metavar="ROW")
    parser.add_argument("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--peers", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--seed", type=int, default=1, help="picks the scenes")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for every renderer")
    parser.add_argument("--repeat", type=int, default=15, help="take the best of this many runs")
    parser.add_argument("--shaders", type=Path, help="in place of the rows, each shader here", metavar="FOLDER")
    parser.add_argument("--media", type=Path, default=".", help="the textures of those shaders", metavar="FOLDER")
    parser.add_argument("--fields", type=Path, help="in place of the rows, each sdf(vec3) here", metavar="FOLDER")
    parser.add_argument("--time", type=float, default=0, help="iTime for those shaders")
    parser.add_argument("--isa", default="avx2", help="octaray's instruction set; the targets are for 8 lanes")
    parser.add_argument("--shots", action="store_true", help="in place of the rows, final frames beside Cycles")
    parser.add_argument("--meshes", action="store_true", help="in place of the rows, meshing, loading and lettering")
    parser.add_argument("--motion", action="store_true", help="in place of the rows, blurred frames beside still ones")
    parser.add_argument("--fractals", action="store_true", help="in place of the rows, zooms beside Mandelbulber")
    parser.add_argument("--interactive", action="store_true", help="in place of the rows, the viewer and Python")
    arguments = parser.parse_args()
    known = {row.name: row for row in rows(arguments.seed)}
    names = list(TARGETS) if arguments.shots else list(MOTION_ROWS) if arguments.motion else list(known)
    names = list(FRACTAL_ROWS) if arguments.fractals else names
    if not set(arguments.names) <= set(names):
        parser.error(f"the rows are {', '.join(names)}")

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.programs, arguments.peers, Path(folder), arguments.threads, arguments.repeat,
                      arguments.isa)
        if arguments.shots:
            return 0 if compare_shots(bench, arguments.names, arguments.seed) else 1
        if arguments.motion:
            return 0 if measure_motion(bench, arguments.names, arguments.seed) else 1
        if arguments.fractals:
            return 0 if compare_fractals(bench, arguments.names) else 1
        if arguments.interactive:
            return 0 if time_interaction(bench) else 1
        if arguments.meshes:
            return 0 if measure_meshes(bench, arguments.seed) else 1
        if arguments.fields:
            return 0 if compare_fields(replace(bench, repeat=1, patience=600), arguments.fields) else 1
        if arguments.shaders:
            brief = replace(bench, repeat=min(bench.repeat, 2), patience=20)
            return 0 if compare_folder(brief, arguments.shaders, Trial(arguments.media, arguments.time)) else 1
        print("| Workload | Peer | Peer, ms | octaray, ms | Ratio | Target | Check |\n" + "|---" * 7 + "|")
        results = [measure(bench, known[name]) for name in arguments.names or known]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
