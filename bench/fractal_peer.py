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
from workloads import Floats, Json

SIZE = (400, 300)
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
SUN = (-20, 20)
# Mandelbulber takes its normals by differences over its tolerance, but gives up on them over less than this.
LEAST_SPAN = 2e-12
# Pictures are compared as means of squares of so many pixels, since the finest detail is noise in both.
SQUARE = 20

AHEAD = -np.array([12, 3, 4]) / 13
RIGHT = np.cross(AHEAD, [0, 1, 0]) / np.linalg.norm(np.cross(AHEAD, [0, 1, 0]))
UP = np.cross(RIGHT, AHEAD)
SIDE, HEIGHT = np.radians(SUN)
TO_SUN = np.cos(HEIGHT) * (np.sin(SIDE) * RIGHT - np.cos(SIDE) * AHEAD) + np.sin(HEIGHT) * UP

# About how far the camera is from the surface, and the least ratio of the times.
ROWS = {"zoom-1": (1, 30), "zoom-1e9": (1e-9, 5)}


@dataclass
class View:
    position: Floats
    target: Floats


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
    return radius * math.log(radius) / (2 * derivative)


def view_from(distance: float) -> View:
    """It looks at where a wide sunbeam meets the surface, so that not all of it is in shadow."""
    target = 2 * TO_SUN
    while (gap := estimate(target)) > distance / 10:
        target = target - gap / 2 * TO_SUN
    return View(target - distance * AHEAD, target)


def cpu_seconds(command: list[str], environment: dict[str, str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, env=os.environ | environment, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def net_seconds(run: Callable[[tuple[int, int]], float], repeat: int) -> float:
    overhead = min(run(TOKEN_SIZE) for _ in range(3))
    return min(run(SIZE) for _ in range(repeat)) - overhead


def octaray(bench: Bench, view: View) -> Shot:
    fov = math.degrees(2 * math.atan(VIEW_HEIGHT / 2))
    scene = {
        "image": {"samples": 1},
        "camera": {"position": view.position.tolist(), "look_at": view.target.tolist(), "fov": fov},
        "integrator": {"type": "phong", "ambient": 0},
        "lights": [{"type": "directional", "direction": (-TO_SUN).tolist()}],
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


def mandelbulber(bench: Bench, view: View) -> Shot:
    def with_z_up(vector: Floats) -> str:
        return " ".join(repr(float(vector[axis])) for axis in (2, 0, 1))

    black, white = "0000 0000 0000", "ffff ffff ffff"
    main: Json = {
        "camera": with_z_up(view.position), "target": with_z_up(view.target), "camera_top": with_z_up(UP),
        "fov": VIEW_HEIGHT, "N": ITERATIONS, "use_default_bailout": "false", "bailout": ESCAPE_RADIUS,
        "detail_level": VIEW_HEIGHT / SIZE[1] / TOLERANCE,
        "smoothness": max(1, LEAST_SPAN / (TOLERANCE * math.dist(view.position, view.target))),
        "main_light_alpha": SUN[0], "main_light_beta": SUN[1], "main_light_visibility": 0,
        "shadows_cone_angle": 0, "penetrating_lights": "false", "glow_enabled": "false",
        "background_3_colors_enable": "false", "background_color_1": black,
        "mat1_is_defined": "true", "mat1_use_colors_from_palette": "false", "mat1_surface_color": white,
        "mat1_specular_plastic_enable": "false", "mat1_metallic": "false",
    }
    # It measures the polar angle from the equator, and we from the pole.
    fractal: Json = {"power": POWER, "beta_angle_offset": 90 / POWER}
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
    correlation, brightness = float(np.corrcoef(a, b)[0, 1]), float(a.mean() / b.mean() - 1)
    # Each takes the normals of that noise in its own way, which shows in the mean.
    return correlation > 0.9 and abs(brightness) < 0.25, f"correlation {correlation:.3f}, mean {brightness:+.0%}"


def compare_fractals(bench: Bench, names: list[str]) -> bool:
    if shutil.which("mandelbulber2") is None:
        print("mandelbulber2 is not installed")
        return False
    print("| View | Mandelbulber, CPU s | octaray, CPU s | Ratio | Target | Check |\n" + "|---" * 6 + "|")
    is_good = True
    for name in names or ROWS:
        distance, target = ROWS[name]
        view = view_from(distance)
        ours, theirs = octaray(bench, view), mandelbulber(bench, view)
        ratio = theirs.seconds / ours.seconds
        agrees, notes = agreement(ours, theirs)
        verdict = ("" if ratio >= target else " **missed**") + ("" if agrees else " **pictures differ**")
        print(f"| {name} | {theirs.seconds:.3g} | {ours.seconds:.3g} | {ratio:.3g}x | {target}x{verdict} | {notes} |",
              flush=True)
        is_good = is_good and agrees and ratio >= target
    return is_good
