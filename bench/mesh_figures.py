"""Meshing beside OpenVDB, a very large model, and a page of text beside one word."""

from __future__ import annotations

import json
import os
import random
import subprocess
import time
from pathlib import Path

import numpy as np

from meshes import Doubles, Mesh
from renderers import Bench

FOX = Path(__file__).resolve().parent.parent / "scenes" / "figure.yaml"
FOX_HEIGHT = 2.7265
BOX_SIZE = np.array([2, 1, 1.3])
BOX_CELL = 0.02


def run(bench: Bench, *arguments: object) -> tuple[float, float]:
    """The least seconds of two runs of the whole program, and its MiB."""
    command = [bench.programs / "octaray", *arguments, "-q", "--isa", bench.isa, "--threads", bench.threads]
    runs = []
    for _ in range(2):
        start = time.perf_counter()
        with subprocess.Popen([str(word) for word in command]) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise RuntimeError(f"failed: {command}")
        runs.append((time.perf_counter() - start, usage.ru_maxrss / 1024))
    return min(runs)


def read_stl(file: Path) -> Doubles:
    facets = np.fromfile(file, dtype=[("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")], offset=84)
    return np.asarray(facets["corners"], dtype=np.float64)


def in_openvdb(file: Path, adaptivity: float) -> tuple[float, Doubles]:
    """The seconds that `volumeToMesh` takes on a finished level set, and its triangles."""
    import pyopenvdb

    grid = pyopenvdb.read(str(file), "surface")
    start = time.perf_counter()
    points, triangles, quads = grid.convertToPolygons(adaptivity=adaptivity)
    seconds = time.perf_counter() - start
    faces = np.concatenate([triangles.reshape(-1, 3), quads[:, :3], quads[:, [0, 2, 3]]])
    return seconds, np.asarray(points, dtype=np.float64)[faces]


def compare_meshers(bench: Bench, seed: int) -> bool:
    turn = random.Random(seed).uniform(10, 80)
    cosine, sine = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    box = bench.folder / "box.json"
    box.write_text(json.dumps({"objects": [{"type": "box", "size": BOX_SIZE.tolist(), "rotate": [turn, 0, turn]}]}))
    about_x = np.array([[1, 0, 0], [0, cosine, -sine], [0, sine, cosine]])
    about_z = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])
    corners = (np.indices((2, 2, 2)).reshape(3, -1).T - 0.5) * BOX_SIZE @ (about_z @ about_x).T

    def row(name: str, seconds: float, fox: Doubles, cube: Doubles) -> float:
        miss = float(np.linalg.norm(cube.reshape(-1, 1, 3) - corners, axis=2).min(axis=0).max() / BOX_CELL)
        print(f"| {name} | {seconds:.3g} | {len(fox):,} | {len(cube):,} | {miss:.2f} |", flush=True)
        return miss

    files = {name: bench.folder / name for name in ("fox.stl", "fox.vdb", "box.stl", "box.vdb")}
    fox = [FOX, "--object", "fox", "--cell", FOX_HEIGHT / 1024]
    seconds, memory = run(bench, "mesh", *fox, "-o", files["fox.stl"])
    run(bench, "mesh", *fox, "-o", files["fox.vdb"])
    run(bench, "mesh", box, "--cell", BOX_CELL, "-o", files["box.stl"], "-o", files["box.vdb"])
    print("| Mesher | Fox, s | Its triangles | Those of a box | Its corners are off by, in cells |")
    print("|---" * 5 + "|")
    miss = row(f"octaray, in {memory:.0f} MiB", seconds, read_stl(files["fox.stl"]), read_stl(files["box.stl"]))
    for adaptivity in (0, 0.1):
        row(f"OpenVDB, adaptivity {adaptivity}", *in_openvdb(files["fox.vdb"], adaptivity),
            in_openvdb(files["box.vdb"], adaptivity)[1])
    return seconds < 10 and memory < 1024 and miss < 0.1


def time_large_model(bench: Bench) -> bool:
    side = 2237
    around, across = np.indices((side, side)) * (2 * np.pi / side)
    tube = 0.4 + 0.02 * np.sin(40 * around) * np.sin(30 * across)
    radial = 1 + tube * np.cos(across)
    vertices = np.stack([radial * np.cos(around), tube * np.sin(across), radial * np.sin(around)], axis=-1)
    a = np.arange(side * side).reshape(side, side)
    b, c, d = np.roll(a, -1, 1), np.roll(a, -1, (0, 1)), np.roll(a, -1, 0)
    mesh = Mesh(vertices.reshape(-1, 3), np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3), True)
    file = bench.folder / "large.ply"
    file.write_bytes(mesh.as_ply())
    seconds, memory = run(bench, "render", file, "--size", "16x16", "--spp", 1, "-o", bench.folder / "large.png")
    print(f"\n{len(mesh.faces):,} triangles from a binary PLY to a first picture: {seconds:.3g} s, {memory:.0f} MiB")
    return seconds < 10 and memory < 2048


def time_lettering(bench: Bench, seed: int) -> bool:
    letters = random.Random(seed)
    words = ["".join(letters.choices("etaoinshrdlucmfwypvbgk", k=5)) for _ in range(200)]
    scene = bench.folder / "text.json"

    def seconds_for(text: str, distance: float) -> float:
        objects = [
            {"type": "sdf", "shape": {"type": "text", "text": text, "wrap_width": 33}},
            {"type": "plane", "normal": [0, 0, 1], "point": [0, 0, -0.1]},
        ]
        camera = {"position": [distance / 10, distance / 10, distance]}
        scene.write_text(json.dumps({"objects": objects, "camera": camera}))
        return run(bench, "render", scene, "--size", "960x540", "--spp", 16, "-o", bench.folder / "text.png")[0]

    word, page = seconds_for("octaray", 2.9), seconds_for(" ".join(words), 28)
    print(f"A page of 1,000 letters: {page:.3g} s, which is {page / word:.2g} times one word; each fills the picture")
    return page < 3 * word


def measure_meshes(bench: Bench, seed: int) -> bool:
    return all([compare_meshers(bench, seed), time_lettering(bench, seed), time_large_model(bench)])
