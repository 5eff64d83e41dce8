"""tidy.py BUILD_FOLDER: runs clang-tidy on every compile command, and fails if it finds anything.

Nearly all of clang-tidy's time goes into headers, so it reads files in the groups that they are compiled in. Some
checks skip included files, so each group is pasted into one file, and findings are traced back from there.
"""

import bisect
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# The check for repeated includes starts afresh after this.
SEPARATOR = "#undef OCTARAY_NEXT_FILE\n"


def findings(path: Path, flags: list[str]) -> str:
    sources = re.findall(r'#include "(.*)"', path.read_text()) if path.parent.name == "Unity" else [str(path)]
    texts = [SEPARATOR + Path(source).read_text() for source in sources]
    starts = [1]
    for text in texts:
        starts.append(starts[-1] + text.count("\n"))
    if path.parent.name == "Unity":
        path.write_text("".join(texts))

    def in_source(place: re.Match[str]) -> str:
        index = bisect.bisect_right(starts, int(place[1])) - 1
        return f"{sources[index]}:{int(place[1]) - starts[index]}"

    # A group lies in the build folder, away from the settings of its sources' own.
    settings = next(folder for folder in Path(sources[0]).parents if (folder / ".clang-tidy").exists())
    command = ["clang-tidy-22", *flags, f"--config-file={settings}/.clang-tidy", str(path)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode == 0:
        return ""
    return re.sub(r"\S*/Unity/\w+\.cxx:(\d+)", in_source, run.stdout + run.stderr) or f"{path}: clang-tidy failed\n"


def main(folder: Path) -> int:
    paths = {Path(entry["file"]) for entry in json.loads((folder / "compile_commands.json").read_text())}
    flags = ["--quiet", f"-p={folder}", "--extra-arg=-Wno-unknown-warning-option"]
    groups_first = sorted(paths, key=lambda path: (path.parent.name != "Unity", path))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        report = "".join(pool.map(lambda path: findings(path, flags), groups_first))
    sys.stderr.write(report)
    return 1 if report else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
