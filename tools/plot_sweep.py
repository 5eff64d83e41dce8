"""Plots the output of `octaray bench --sweep --json`: speed against threads, and by instruction set."""

import argparse
import json
from pathlib import Path

from matplotlib.figure import Figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", type=Path, help="the JSON file")
    parser.add_argument("picture", type=Path, help="such as sweep.png or sweep.svg")
    arguments = parser.parse_args()
    figures = json.loads(arguments.figures.read_text())
    if "sweep" not in figures:
        parser.error("these figures were made without --sweep")

    plot = Figure(figsize=(10, 4), layout="tight")
    plot.suptitle(figures.get("cpu", ""))
    by_threads, by_isa = plot.subplots(1, 2)
    scaling = [point for point in figures["sweep"] if "efficiency" in point]
    threads = [point["threads"] for point in scaling]
    by_threads.plot(threads, [scaling[0]["speed"] * count for count in threads], ":", color="grey", label="ideal")
    by_threads.plot(threads, [point["speed"] for point in scaling], "o-", label=figures["isa"])
    for point in scaling:
        by_threads.annotate(f"  {point['efficiency']:.0%}", (point["threads"], point["speed"]), va="top")
    by_threads.set(xlabel="threads", ylabel="M samples/s", xticks=threads, ylim=0)
    by_threads.legend()

    at_full = sorted((point["speed"], point["isa"]) for point in figures["sweep"] if point["threads"] == threads[-1])
    by_isa.bar([isa for _, isa in at_full], [speed for speed, _ in at_full])
    by_isa.set(xlabel=f"instruction set, {threads[-1]} threads", ylabel="M samples/s")
    plot.savefig(arguments.picture)


if __name__ == "__main__":
    main()
