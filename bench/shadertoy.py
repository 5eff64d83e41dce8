"""Runs a folder of Shadertoy shaders on octaray and on each llvmpipe, and compares pictures and times."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from renderers import Bench, Run, read_picture
from workloads import Floats

SHARE_ALIKE = 0.95
LEVELS_APART = 8
SHARE_RUN = 0.98
LEAST_SPEED = 2.5


@dataclass
class Trial:
    media: Path
    time: float
    size: tuple[int, int] = (640, 360)
    frame: int = 3


@dataclass
class Outcome:
    runs: bool
    alike: float | None = None  # None if the versions of Mesa fail or disagree, since then there is no right picture.
    speed: float = 0
    compile_seconds: float = 0


def share_alike(a: Floats, b: Floats) -> float:
    difference = np.round(np.nan_to_num(a) * 255) - np.round(np.nan_to_num(b) * 255)
    return float(np.mean(np.abs(difference).max(axis=2) <= LEVELS_APART))


def run_peers(bench: Bench, shader: Path, trial: Trial) -> list[Run]:
    picture = bench.folder / "peer.npy"
    job = [shader, trial.media, *trial.size, trial.time, trial.frame, bench.repeat, picture]
    command = [sys.executable, str(Path(__file__).parent / "peers/webgl.py"), *map(str, job)]
    runs = []
    for name, settings in bench.each_mesa().items():
        printed = subprocess.check_output(command, env=os.environ | settings, timeout=bench.patience)
        runs.append(Run(name, json.loads(printed), np.load(picture)))
    return runs


def compare(bench: Bench, shader: Path, trial: Trial) -> Outcome:
    program, picture = bench.programs / "octaray", bench.folder / "octaray.png"
    options = [str(shader), "--size", "%dx%d" % trial.size, "--time", str(trial.time)]
    options += ["--set", f"image.frame={trial.frame}"]
    options += ["--media", str(trial.media), "--isa", bench.isa, "--threads", str(bench.threads)]
    runs = subprocess.run([program, "render", *options, "-q", "-o", picture]).returncode == 0
    try:
        peers = run_peers(bench, shader, trial)
    except subprocess.SubprocessError:
        return Outcome(runs)
    if share_alike(peers[0].picture, peers[-1].picture) < SHARE_ALIKE:
        return Outcome(runs)
    if not runs:
        return Outcome(runs, 0)
    figures = json.loads(subprocess.check_output([program, "bench", *options, "--json", f"--repeat={bench.repeat}"]))
    return Outcome(
        runs,
        max(share_alike(read_picture(picture), peer.picture) for peer in peers),
        min(peer.render for peer in peers) / (figures["prepare_seconds"] + figures["render_seconds"]),
        figures["compile_seconds"],
    )


def compare_folder(bench: Bench, folder: Path, trial: Trial) -> bool:
    outcomes = []
    for shader in sorted([*folder.glob("*.glsl"), *folder.glob("*.json")]):
        outcomes.append(outcome := compare(bench, shader, trial))
        if outcome.alike is None:
            print(f"{shader.name}: {'runs' if outcome.runs else 'fails'}, with nothing to compare", flush=True)
            continue
        figures = f"{outcome.alike:.1%} alike, {outcome.speed:.2f}x, compiled in {outcome.compile_seconds:.2f} s"
        print(f"{shader.name}: {figures}", flush=True)
    running = sum(outcome.runs for outcome in outcomes)
    judged = [outcome for outcome in outcomes if outcome.alike is not None]
    right = [outcome for outcome in judged if (outcome.alike or 0) >= SHARE_ALIKE]
    speed = statistics.geometric_mean(outcome.speed for outcome in right)
    compile_seconds = statistics.median(outcome.compile_seconds for outcome in right)
    print(f"We run {running} of {len(outcomes)}. Mesa agrees with itself on {len(judged)}, and we on {len(right)}.")
    print(f"Geometric mean: {speed:.2f}x the faster llvmpipe. Median compilation: {compile_seconds:.2f} s.")
    is_right = running >= SHARE_RUN * len(outcomes) and len(right) >= SHARE_ALIKE * len(judged)
    return is_right and speed >= LEAST_SPEED and compile_seconds <= 1
