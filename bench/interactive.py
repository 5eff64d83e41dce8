"""Times the viewer's answer to a drag, and what Python adds to a render."""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

from renderers import Bench

SCENES = Path(__file__).parents[1] / "scenes"
MOST_DRAG_SECONDS = 0.1
MOST_PYTHON_SHARE = 0.05
MOVES_IN_DRAG = 20
DRAGS = 5

# It prints the seconds that the call took, and those that the library counted within it.
PYTHON_CALL = """
import sys, time, octaray
start = time.perf_counter()
stats = octaray.render(sys.argv[1], size=(640, 360), samples=16, threads=int(sys.argv[2])).stats
print(time.perf_counter() - start, sum(value for name, value in stats.items() if name.endswith("seconds")))
"""


def drag_seconds(bench: Bench, scene: Path) -> list[list[float]]:
    """For each move of each drag, from its request to the last byte of its picture. A drag breaks off a refinement."""
    opener = build_opener(ProxyHandler({}))
    command = [str(bench.programs / "octaray"), "view", str(scene), "-q", f"--threads={bench.threads}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as viewer:
        assert viewer.stdout
        address = viewer.stdout.readline().strip()
        status: dict[str, Any] = {"version": 0, "picture": 0}

        def watch_until(key: str, least: int) -> None:
            while status.get(key, 0) < least:
                news = opener.open(f"{address}next?version={status['version']}&picture={status['picture']}").read()
                status.update(json.loads(news.split(b"\n")[0]))

        def move() -> float:
            start = time.perf_counter()
            action = json.dumps([{"verb": "orbit", "numbers": [0.01, 0]}]).encode()
            watch_until("answered", int(opener.open(address + "actions", action).read()))
            return time.perf_counter() - start

        drags = []
        for _ in range(DRAGS):
            watch_until("samples", 1)
            drags.append([move() for _ in range(MOVES_IN_DRAG)])
        viewer.terminate()
    return drags


def python_share(bench: Bench, scene: Path) -> float:
    """What the call takes beyond the library's own stages, with loading, in shares of those."""
    settings = {"PYTHONPATH": str(bench.programs.parent / "python")}
    command = [sys.executable, "-B", "-c", PYTHON_CALL, str(scene), str(bench.threads)]
    runs = [subprocess.check_output(command, env=settings).split() for _ in range(3)]
    return min(float(whole) / float(counted) - 1 for whole, counted in runs)


def time_interaction(bench: Bench) -> bool:
    print("| Scene | A move, median, ms | The first of a drag | The slowest | Python adds |\n" + "|---" * 5 + "|")
    passes = True
    for name in ("figure", "fractal", "forest", "still-life"):
        drags = drag_seconds(bench, SCENES / f"{name}.yaml")
        moves = [seconds for drag in drags for seconds in drag]
        times = [statistics.median(moves), statistics.median(drag[0] for drag in drags), max(moves)]
        share = python_share(bench, SCENES / f"{name}.yaml")
        print(f"| `{name}.yaml` | {' | '.join(f'{1000 * own:.0f}' for own in times)} | {share:.1%} |", flush=True)
        passes = passes and share < MOST_PYTHON_SHARE and (name != "figure" or max(times[:2]) < MOST_DRAG_SECONDS)
    return passes
