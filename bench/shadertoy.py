"""Runs a folder of Shadertoy shaders on octaray and on each llvmpipe, and compares pictures and times."""

from __future__ import annotations

import json
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from renderers import Bench, read_picture
from workloads import Floats, Workload

WRAPPER = """#version 450
#define HW_PERFORMANCE 1
layout(location = 0) uniform int iFrame;
uniform vec3 iResolution = vec3({width}, {height}, 1);
uniform float iTime = float({time}), iTimeDelta = 1.0 / 24.0, iFrameRate = 24.0, iSampleRate = 44100.0;
uniform vec4 iMouse, iDate = vec4(2000, 0, 1, {time});
uniform float iChannelTime[4];
uniform vec3 iChannelResolution[4];
out vec4 shown_color;
{source}

void main() {{
  vec4 color_so_far = vec4(0);
  mainImage(color_so_far, gl_FragCoord.xy);
  shown_color = vec4(min(max(color_so_far.rgb, 0.0), 1.0), 1);
}}
"""
SHARE_ALIKE = 0.95
LEVELS_APART = 8


@dataclass
class Outcome:
    alike: float
    speed: float = 0
    compile_seconds: float = 0


def share_alike(a: Floats, b: Floats) -> float:
    difference = np.round(np.nan_to_num(a) * 255) - np.round(np.nan_to_num(b) * 255)
    return float(np.mean(np.abs(difference).max(axis=2) <= LEVELS_APART))


def compare(bench: Bench, shader: Path, size: tuple[int, int], time: float) -> Outcome | None:
    """Gives nothing if the versions of Mesa fail or disagree, since then there is no right picture."""
    source = WRAPPER.format(width=size[0], height=size[1], time=time, source=shader.read_text())
    try:
        peers = bench.each_llvmpipe(Workload((0, 0, 1), size=size), source, bench.repeat)
    except subprocess.SubprocessError:
        return None
    if share_alike(peers[0].picture, peers[-1].picture) < SHARE_ALIKE:
        return None
    picture = bench.folder / "octaray.png"
    options = [str(shader), "--size", "%dx%d" % size, "--time", str(time), "--threads", str(bench.threads)]
    options += ["--isa", bench.isa]
    try:
        subprocess.run([bench.programs / "octaray", "render", *options, "-q", "-o", picture], check=True)
    except subprocess.CalledProcessError:
        return Outcome(0)
    figures = json.loads(
        subprocess.check_output([bench.programs / "octaray", "bench", *options, "--json", f"--repeat={bench.repeat}"])
    )
    return Outcome(
        max(share_alike(read_picture(picture), peer.picture) for peer in peers),
        min(peer.render for peer in peers) / (figures["prepare_seconds"] + figures["render_seconds"]),
        figures["compile_seconds"],
    )


def compare_folder(bench: Bench, folder: Path, size: tuple[int, int], time: float) -> bool:
    shaders = sorted(folder.glob("*.glsl"))
    outcomes = []
    for shader in shaders:
        outcome = compare(bench, shader, size, time)
        if outcome is None:
            print(f"{shader.name}: left out", flush=True)
            continue
        outcomes.append(outcome)
        figures = f"{outcome.alike:.1%} alike, {outcome.speed:.2f}x, compiled in {outcome.compile_seconds:.2f} s"
        print(f"{shader.name}: {figures}", flush=True)
    right = [outcome for outcome in outcomes if outcome.alike >= SHARE_ALIKE]
    speed = statistics.geometric_mean(outcome.speed for outcome in right)
    compile_seconds = statistics.median(outcome.compile_seconds for outcome in right)
    print(f"Mesa agrees with itself on {len(outcomes)} of {len(shaders)}, and we agree on {len(right)} of those.")
    print(f"Geometric mean: {speed:.2f}x the faster llvmpipe. Median compilation: {compile_seconds:.2f} s.")
    return len(right) >= SHARE_ALIKE * len(outcomes) and speed >= 2 and compile_seconds <= 1
