#!/usr/bin/env python3
"""Rewrites the table and the chart of docs/performance.md from the JSON in docs/performance/.

native.json and core.json are the output of `wmsm bench --json`. peer.json has the same shape, and a
`name`; of a row it needs only curve, log_n, median_ms and verified. Needs Matplotlib.
"""

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter

DOCS = Path(__file__).resolve().parent.parent / "docs"
FOLDER = DOCS / "performance"
TABLE = re.compile(r"(?<=<!-- table -->\n).*(?=<!-- end -->)", re.DOTALL)


@dataclass
class Series:
    name: str
    machine: str
    ms: dict[str, dict[int, float]]  # by curve, then by log n


def read_series(file: str, suffix: str = "") -> Series:
    run = json.loads((FOLDER / file).read_text(encoding="utf-8"))
    if run.get("software"):
        sys.exit(f"{file}: {run['adapter']} is a software adapter, and no GPU")
    ms: dict[str, dict[int, float]] = {}
    for row in run["rows"]:
        if not row["verified"] or row.get("fell_back") or row.get("device", "gpu") != "gpu":
            sys.exit(f"{file}: {row['curve']} 2^{row['log_n']} is no checked sum from the GPU")
        ms.setdefault(row["curve"], {})[row["log_n"]] = row["median_ms"]
    name = f"{run.get('name', 'wmsm')} {run['version']}{suffix}"
    return Series(name, f"{run['adapter']}, driver {run['driver']}", ms)


def figures(value: float) -> str:
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}"


def curve_table(curve: str, ours: list[Series], peer: Series) -> str:
    theirs = peer.ms[curve]
    sizes = sorted(theirs)
    rows = [[f"{curve}, ms"] + [f"2^{size}" for size in sizes], ["---"] + ["---:"] * len(sizes)]
    rows.append([peer.name] + [figures(theirs[size]) for size in sizes])
    for series in ours:
        times = series.ms[curve]
        cells = [f"{figures(times[size])} ({theirs[size] / times[size]:.2f}×)" for size in sizes]
        rows.append([series.name] + cells)
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def draw_chart(all_series: list[Series], curves: list[str]) -> None:
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "wmsm"})
    figure = Figure(figsize=(3.6 * len(curves), 3.9), layout="constrained")
    plots = figure.subplots(1, len(curves), sharey=True, squeeze=False)[0]
    for plot, curve in zip(plots, curves):
        for series, marker in zip(all_series, "os^"):
            sizes, times = zip(*sorted(series.ms[curve].items()))
            plot.semilogy(sizes, times, marker=marker, markersize=4, label=series.name)
        plot.set(title=curve, xlabel="log2 n", xticks=sizes)
        plot.yaxis.set_major_formatter(FormatStrFormatter("%g"))
        plot.grid(alpha=0.3)
    plots[0].set(ylabel="median ms (lower is better)")
    plots[0].legend(frameon=False, fontsize="small")
    figure.suptitle(all_series[0].machine)
    figure.savefig(FOLDER / "chart.svg", metadata={"Date": None, "Creator": None})


def main() -> None:
    ours = [read_series("native.json", ", native"), read_series("core.json", ", core WGSL")]
    peer = read_series("peer.json")
    if any(series.machine != peer.machine for series in ours):
        sys.exit("the three runs are not from one GPU and driver")

    curves = list(peer.ms)
    table = "\n".join([f"On an {peer.machine}:\n"] + [curve_table(c, ours, peer) for c in curves])
    page = DOCS / "performance.md"
    text, count = TABLE.subn(lambda _: table, page.read_text(encoding="utf-8"))
    if count != 1:
        sys.exit(f"{page} has lost the comments around its table")
    page.write_text(text, encoding="utf-8")
    draw_chart(ours + [peer], curves)


if __name__ == "__main__":
    main()
