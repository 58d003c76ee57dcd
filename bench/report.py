"""The Markdown tables, with a verdict on every target."""

import datetime
import os
import platform
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

BLANK = "-"


@dataclass(frozen=True)
class Row:
    cells: list[str]
    targets: dict[str, bool]  # Whether each was met.
    speedups: dict[str, float] = field(default_factory=dict)  # For the chart.


@dataclass(frozen=True)
class Table:
    title: str
    heads: list[str]
    rows: list[Row]


def seconds(value: float) -> str:
    return f"{value:#.3g}".rstrip(".")


def times(ratio: float) -> str:
    return f"{ratio:.0f}x" if ratio >= 20 else f"{ratio:.1f}x" if ratio >= 2 else f"{ratio:.2f}x"


def race(ours: float, peer: float) -> list[str]:
    return [seconds(ours), seconds(peer), times(peer / ours)]


def finding(name: str, found: str, target: str, met: bool) -> Row:
    """A row of a table whose heads are FINDING_HEADS."""
    return Row([name, found, target], {"": met})


FINDING_HEADS = ["task", "found", "target"]


def faster(name: str, ours: float, peer: float, factor: float) -> Row:
    found = f"{times(peer / ours)}: {seconds(ours)} s against {seconds(peer)} s"
    return finding(name, found, f"≥ {factor:g}x", peer / ours >= factor)


def within(name: str, ours: float, base: float, factor: float) -> Row:
    found = f"{times(ours / base)}: {seconds(ours)} s against {seconds(base)} s"
    return finding(name, found, f"≤ {factor:g}x", ours / base <= factor)


def mean_speedup(name: str, speedups: Sequence[float], factor: float) -> Row:
    mean = statistics.geometric_mean(speedups)
    return finding(
        f"{name}, geometric mean of {len(speedups)}", times(mean), f"≥ {factor:g}x", mean >= factor
    )


def verdict(row: Row) -> str:
    missed = [name for name, met in row.targets.items() if not met]
    return f"**missed** {', '.join(missed)}".strip() if missed else "met" if row.targets else BLANK


def markdown(table: Table) -> str:
    grid = [[*table.heads, "verdict"], ["---"] * (len(table.heads) + 1)]
    grid += [[*row.cells, verdict(row)] for row in table.rows]
    lines = (" | ".join(cell.replace("|", r"\|") for cell in line) for line in grid)
    return f"## {table.title}\n\n" + "".join(f"| {line} |\n" for line in lines)


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo").read_text()
    match = re.search(r"^model name\s*: (.+)", cpuinfo, re.MULTILINE)
    model = match[1] if match else platform.machine()
    return f"{model}, {len(os.sched_getaffinity(0))} cores, {datetime.date.today()}."
