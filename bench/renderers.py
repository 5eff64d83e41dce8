"""Runs octaray and each peer on a workload."""

from __future__ import annotations

import json
import math
import os
import re
import shutil
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import OpenImageIO

from shader import fragment_shader
from workloads import ALBEDO, AMBIENT, LAMP, Floats, Json, Workload


class NotInstalled(Exception):
    """A peer that this machine does not have."""


@dataclass
class Run:
    name: str
    figures: Json
    picture: Floats

    @property
    def prepare(self) -> float:
        return float(self.figures["prepare_seconds"])

    @property
    def render(self) -> float:
        return float(self.figures["render_seconds"])


def read_picture(path: Path) -> Floats:
    # An ImageBuf would go through a cache, which misses a file that is replaced within a second.
    pixels: Floats = OpenImageIO.ImageInput.open(str(path)).read_image(OpenImageIO.FLOAT)
    return pixels[:, :, :3]


@dataclass
class Bench:
    programs: Path
    peers: Path
    folder: Path
    threads: int
    repeat: int
    isa: str
    patience: float | None = None

    def octaray_picture(self, work: Workload, *options: str) -> Floats:
        output = self.folder / "octaray.exr"
        scene = str(work.write_scene(self.folder))
        command = [str(self.programs / "octaray"), "render", scene, "-q", "-o", str(output), "--isa", self.isa]
        subprocess.run([*command, *options], check=True)
        return read_picture(output)

    def octaray(self, work: Workload, *options: str) -> Run:
        picture = self.octaray_picture(work, *options)
        command = [str(self.programs / "octaray"), "bench", str(self.folder / "scene.json"), "--json", *options]
        command += ["--threads", str(self.threads), "--repeat", str(self.repeat), "--isa", self.isa]
        return Run("octaray", json.loads(subprocess.check_output(command)), picture)

    def _drive(self, peer: str, work: Workload, data: bytes, repeat: int, settings: dict[str, str]) -> Run:
        driver = self.programs / f"peer_{peer}"
        if not driver.exists():
            raise NotInstalled(peer)
        source, output = self.folder / "peer.in", self.folder / "peer.out"
        source.write_bytes(data)
        job = [*work.size, work.samples, work.bounces, self.threads, repeat, *work.camera, 0, 0, 0, work.fov]
        numbers, environment = " ".join(map(str, job)).encode(), dict(os.environ, **settings)
        command = [driver, source, output]
        printed = subprocess.check_output(command, input=numbers, env=environment, timeout=self.patience)
        picture = np.fromfile(output, dtype=np.float32).reshape(work.size[1], work.size[0], 4)
        return Run(peer, json.loads(printed), picture[:, :, :3])

    def each_mesa(self) -> dict[str, dict[str, str]]:
        """Environments for the system's Mesa and the peers': either can be four times as fast as the other."""
        # Like a browser, it is told to zero the variables that are given no value.
        system = {"LP_NUM_THREADS": str(self.threads), "LIBGL_ALWAYS_SOFTWARE": "1", "glsl_zero_init": "true"}
        system["MESA_DEBUG"] = "silent"
        choices = {"system": system}
        vendor = self.peers / "share/glvnd/egl_vendor.d/50_mesa.json"
        if vendor.exists():
            found = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(vendor), "LD_LIBRARY_PATH": str(self.peers / "lib")}
            choices["conda-forge"] = system | found
        return choices

    def each_llvmpipe(self, work: Workload, source: str, repeat: int) -> list[Run]:
        return [
            replace(self._drive("llvmpipe", work, source.encode(), repeat, settings), name=f"llvmpipe ({name})")
            for name, settings in self.each_mesa().items()
        ]

    def llvmpipe(self, work: Workload) -> Run:
        runs = self.each_llvmpipe(work, fragment_shader(work), self.repeat if len(work.shapes) < 100 else 1)
        return min(runs, key=lambda run: run.render)

    def embree(self, work: Workload) -> Run:
        return self._drive("embree", work, np.asarray(work.spheres).tobytes(), self.repeat, {})

    def ospray(self, work: Workload) -> Run:
        libraries = {"LD_LIBRARY_PATH": str(self.peers / "lib")}
        return self._drive("ospray", work, np.asarray(work.spheres).tobytes(), min(self.repeat, 3), libraries)

    def povray(self, work: Workload) -> Run:
        if shutil.which("povray") is None:
            raise NotInstalled("povray")
        width, height = work.size
        focal = 0.5 / math.tan(math.radians(work.fov / 2))
        lines = [
            "#version 3.7; global_settings { assumed_gamma 1 }",
            "camera { location <%f, %f, %f>" % work.camera,
            f"  right -x * {width / height} up y direction z * {focal} look_at 0 }}",
            "light_source { <%f, %f, %f> rgb 1 }" % LAMP,
            f"#default {{ pigment {{ rgb {ALBEDO} }}",
            f"  finish {{ ambient {AMBIENT} diffuse 1 phong 0.5 phong_size 30 }} }}",
            *("sphere { <%.7f, %.7f, %.7f>, %.7f }" % tuple(row) for row in np.asarray(work.spheres)),
        ]
        (self.folder / "scene.pov").write_text("\n".join(lines))
        command = ["povray", "scene.pov", "-D", "-A", "+FE", "+Opovray.exr", f"+W{width}", f"+H{height}"]
        times = []
        for _ in range(min(self.repeat, 3)):
            log = subprocess.check_output([*command, f"+WT{self.threads}"], cwd=self.folder, stderr=subprocess.STDOUT)
            times += [float(time) for time in re.findall(rb"Trace Time:.*\(([\d.]+) seconds\)", log)]
        figures = {"prepare_seconds": 0, "render_seconds": min(times)}
        return Run("povray", figures, read_picture(self.folder / "povray.exr"))
