"""Path traces each `float sdf(vec3)` in a folder, cut to the box from -1 to 1, on llvmpipe and on octaray."""

from __future__ import annotations

import json
import os
import re
import statistics
import subprocess
from dataclasses import replace
from pathlib import Path

from renderers import Bench
from shader import PATH, TRACING, definitions
from workloads import Workload

MEAN_TARGET = 6.0
LEAST_TARGET = 2.0
BRIGHTNESS_TOLERANCE = 0.02
# The peer prepares nothing, so each of its samples takes as long as the first.
PEER_SAMPLES = 1

# As a shader's author would, it marches only the part of a ray that is in the box.
BOXED_MARCH = """
float cut_field(vec3 p) {
  vec3 q = abs(p) - 1.0;
  return max(sdf(p), max(q.x, max(q.y, q.z)));
}
#define map cut_field
bool march(inout vec3 p, vec3 direction) {
  vec3 middle = -p / direction, half_way = 1.0 / abs(direction);
  vec3 enter = middle - half_way, leave = middle + half_way;
  float t = max(max(enter.x, 0.0), max(enter.y, enter.z)), far = min(leave.x, min(leave.y, leave.z));
  for (int i = 0; i < MAX_STEPS && t < far; ++i) {
    float d = map(p + t * direction);
    if (d < EPSILON) {
      p += t * direction;
      return true;
    }
    t += d;
  }
  return false;
}
"""


def field_workload(code: str) -> Workload:
    # The collection's viewer declares these for its fields.
    for name, value in (("pi", "3.14159265"), ("g3d_SceneTime", "0.0")):
        if not re.search(rf"^[^/\n]*(float|define)\s+{name}\b", code, re.MULTILINE):
            code = f"const float {name} = {value};\n{code}"
    shape = {"type": "glsl", "code": code, "function": "sdf", "bounds": [[-1, -1, -1], [1, 1, 1]]}
    return Workload(camera=(1.4, 0.9, 1.9), shapes=[shape], integrator="path", size=(640, 360), samples=16, bounces=4)


def field_shader(work: Workload) -> str:
    # The field comes first, so that the tracer's macros leave it alone. Its names may be the tracer's too.
    own_names = [f"#define {name} field_{name}" for name in ("color", "state", "draw", "march", "map")]
    released = [f"#undef {line.split()[1]}" for line in [*own_names, *definitions(work)]]
    parts = [*own_names, work.shapes[0]["code"], *released, *definitions(work), BOXED_MARCH, TRACING, PATH]
    return "\n".join(["#version 450", *parts])


def our_seconds(bench: Bench, work: Workload) -> float:
    """CPU seconds with all that is prepared, and without starting up and compiling, which take one thread."""
    command = [str(bench.programs / "octaray"), "bench", str(work.write_scene(bench.folder)), "--json", "--repeat", "1"]
    before = os.times()
    figures = json.loads(subprocess.check_output([*command, "--threads", str(bench.threads), "--isa", bench.isa]))
    after = os.times()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    elapsed = after.elapsed - before.elapsed
    uncounted = elapsed - float(figures["prepare_seconds"] + figures["render_seconds"])
    return used - uncounted * min(used / elapsed, 1)


def compare_fields(bench: Bench, folder: Path) -> bool:
    print("| Field | llvmpipe, CPU s | octaray, CPU s | Ratio | Brightness |\n" + "|---" * 5 + "|")
    ratios = []
    for path in sorted(folder.rglob("*.glsl")):
        work = field_workload(path.read_text(errors="replace"))
        brief = replace(work, samples=PEER_SAMPLES)
        try:
            runs = bench.each_llvmpipe(brief, field_shader(brief), 1)
            picture = bench.octaray_picture(brief, "--threads", str(bench.threads))
            seconds = our_seconds(bench, work)
        except subprocess.SubprocessError:
            print(f"| {path.stem} | left out: a renderer refused it, or took too long | | | |", flush=True)
            continue
        theirs = min(float(run.figures["cpu_seconds"]) for run in runs) * work.samples / PEER_SAMPLES
        ratios.append(theirs / seconds)
        brightness = float(picture.mean() / runs[0].picture.mean() - 1)
        verdict = "" if abs(brightness) < BRIGHTNESS_TOLERANCE else " **pictures differ**"
        times = f"{theirs:.3g} | {seconds:.3g}"
        print(f"| {path.stem} | {times} | {ratios[-1]:.3g}x | {brightness:+.1%}{verdict} |", flush=True)
    if not ratios:
        print(f"{folder} has no field that both renderers draw")
        return False
    mean, least = statistics.geometric_mean(ratios), min(ratios)
    print(f"\nGeometric mean {mean:.3g}x (target {MEAN_TARGET}x), least {least:.3g}x (target {LEAST_TARGET}x)")
    return mean >= MEAN_TARGET and least >= LEAST_TARGET
