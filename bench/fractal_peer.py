"""A Mandelbulb beside Mandelbulber's, from afar and in a deep zoom."""

from __future__ import annotations

import json
import math
import os
import resource
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from renderers import Bench, read_picture
from workloads import Floats

SIZE = (640, 480)
# A picture of this size times what a program does before and after it renders.
TOKEN_SIZE = (8, 6)
POWER = 8
ITERATIONS = 250
ESCAPE_RADIUS = 4
# The height of the view, a unit ahead.
VIEW_HEIGHT = 1
# A ray stops within this share of its length from the surface, as ours do by default at this size.
TOLERANCE = 1e-4
# The sun is over the camera's left shoulder, by these degrees to the side and up.
SUN = (-30, 30)
# Pictures are compared as means of squares of so many pixels, since the finest detail is noise in both.
SQUARE = 8

START = np.array([1.3, 1.7, 2.9])
AHEAD = (np.array([0.41, 0.43, 0.39]) - START) / np.linalg.norm(np.array([0.41, 0.43, 0.39]) - START)
RIGHT = np.cross(AHEAD, [0, 1, 0]) / np.linalg.norm(np.cross(AHEAD, [0, 1, 0]))
UP = np.cross(RIGHT, AHEAD)

# The camera's distance from the surface, and the least ratio of the times.
ROWS = {"zoom-1": (1.0, 30), "zoom-1e9": (1e-9, 5)}


@dataclass
class Shot:
    seconds: float
    light: Floats


def estimate(point: Floats) -> float:
    z, derivative = point, 1.0
    for _ in range(ITERATIONS):
        radius = math.hypot(*z)
        if radius >= ESCAPE_RADIUS:
            break
        polar, azimuth = POWER * math.acos(z[1] / radius), POWER * math.atan2(z[0], z[2])
        derivative = POWER * radius ** (POWER - 1) * derivative + 1
        way = [math.sin(polar) * math.sin(azimuth), math.cos(polar), math.sin(polar) * math.cos(azimuth)]
        z = radius**POWER * np.array(way) + point
    radius = math.hypot(*z)
    return min(radius * math.log(radius) / (2 * derivative), 0.25)


def camera_at(distance: float) -> tuple[Floats, Floats]:
    """Its position, and the point of the surface that it looks at."""
    target = START
    while (gap := estimate(target)) > TOLERANCE * distance:
        target = target + gap * AHEAD
    return target - distance * AHEAD, target


def cpu_seconds(command: list[str], environment: dict[str, str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, env=os.environ | environment, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def net_seconds(run: Callable[[tuple[int, int]], float], repeat: int) -> float:
    overhead = min(run(TOKEN_SIZE) for _ in range(3))
    return min(run(SIZE) for _ in range(repeat)) - overhead


def octaray(bench: Bench, position: Floats, target: Floats) -> Shot:
    side, height = np.radians(SUN)
    to_sun = np.cos(height) * (np.sin(side) * RIGHT - np.cos(side) * AHEAD) + np.sin(height) * UP
    fov = math.degrees(2 * math.atan(VIEW_HEIGHT / 2))
    scene = {
        "image": {"samples": 1},
        "camera": {"position": position.tolist(), "look_at": target.tolist(), "fov": fov},
        "integrator": {"type": "phong", "ambient": 0},
        "lights": [{"type": "directional", "direction": (-to_sun).tolist()}],
        "materials": {"white": {"type": "diffuse", "color": 1}},
        "objects": [{"type": "sdf", "material": "white",
                     "shape": {"type": "mandelbulb", "power": POWER, "iterations": ITERATIONS}}],
    }
    source, output = bench.folder / "bulb.json", bench.folder / "octaray.exr"
    source.write_text(json.dumps(scene))
    command = [str(bench.programs / "octaray"), "render", str(source), "-q", "-o", str(output), "--isa", bench.isa,
               "--threads", str(bench.threads)]
    seconds = net_seconds(lambda size: cpu_seconds([*command, "--size", "%dx%d" % size], {}), bench.repeat)
    return Shot(seconds, read_picture(output)[:, :, 0])


def mandelbulber(bench: Bench, position: Floats, target: Floats) -> Shot:
    def with_z_up(vector: Floats) -> str:
        return " ".join(repr(float(vector[axis])) for axis in (2, 0, 1))

    black, white = "0000 0000 0000", "ffff ffff ffff"
    main = {
        "camera": with_z_up(position), "target": with_z_up(target), "camera_top": with_z_up(UP), "fov": VIEW_HEIGHT,
        "N": ITERATIONS, "use_default_bailout": "false", "bailout": ESCAPE_RADIUS,
        "detail_level": VIEW_HEIGHT / SIZE[1] / TOLERANCE,
        "main_light_alpha": SUN[0], "main_light_beta": SUN[1], "main_light_visibility": 0,
        "shadows_cone_angle": 0, "penetrating_lights": "false", "glow_enabled": "false",
        "background_3_colors_enable": "false", "background_color_1": black,
        "mat1_is_defined": "true", "mat1_use_colors_from_palette": "false", "mat1_surface_color": white,
        "mat1_specular_plastic_enable": "false", "mat1_metallic": "false",
    }
    # It measures the polar angle from the equator, and we from the pole.
    fractal = {"power": POWER, "beta_angle_offset": 90 / POWER}
    lines = ["# Mandelbulber settings file", "# version 2.20", "# only modified parameters"]
    for title, settings in ("main_parameters", main), ("fractal_1", fractal):
        lines += [f"[{title}]", *(f"{key} {value};" for key, value in settings.items())]
    source, output = bench.folder / "bulb.fract", bench.folder / "mandelbulber.png"
    source.write_text("\n".join(lines) + "\n")
    command = ["mandelbulber2", "--nogui", "--format", "png16", "--output", str(output),
               "--override", f"limit_CPU_cores={bench.threads}"]
    # It keeps its settings and its log in the home folder.
    environment = {"HOME": str(bench.folder), "QT_QPA_PLATFORM": "offscreen", "LC_ALL": "C"}
    seconds = net_seconds(lambda size: cpu_seconds([*command, "--res", "%dx%d" % size, str(source)], environment), 1)
    return Shot(seconds, read_picture(output)[:, :, 0])


def agreement(ours: Shot, theirs: Shot) -> tuple[bool, str]:
    def by_squares(shot: Shot) -> Floats:
        means: Floats = shot.light.reshape(SIZE[1] // SQUARE, SQUARE, SIZE[0] // SQUARE, SQUARE).mean(axis=(1, 3))
        return means.ravel()

    a, b = by_squares(ours), by_squares(theirs)
    alike, correlation = float(np.mean(np.abs(a - b) < 0.1)), float(np.corrcoef(a, b)[0, 1])
    return min(alike, correlation) > 0.9, f"{alike:.1%} of squares alike, correlation {correlation:.3f}"


def compare_fractals(bench: Bench, names: list[str]) -> bool:
    if shutil.which("mandelbulber2") is None:
        print("mandelbulber2 is not installed")
        return False
    print("| View | Mandelbulber, CPU s | octaray, CPU s | Ratio | Target | Check |\n" + "|---" * 6 + "|")
    is_good = True
    for name in names or ROWS:
        distance, target = ROWS[name]
        camera = camera_at(distance)
        ours, theirs = octaray(bench, *camera), mandelbulber(bench, *camera)
        ratio = theirs.seconds / ours.seconds
        agrees, notes = agreement(ours, theirs)
        verdict = ("" if ratio >= target else " **missed**") + ("" if agrees else " **pictures differ**")
        print(f"| {name} | {theirs.seconds:.3g} | {ours.seconds:.3g} | {ratio:.3g}x | {target}x{verdict} | {notes} |",
              flush=True)
        is_good = is_good and agrees and ratio >= target
    return is_good
