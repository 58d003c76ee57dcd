"""The Markdown tables, with a verdict on every target."""

import datetime
import functools
import os
import platform
import re
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

BLANK = "-"
FINDING_HEADS = ("task", "found", "target")


@dataclass(frozen=True)
class Row:
    cells: list[str]
    targets: dict[str, bool]  # Whether each was met.
    figures: dict[str, float] = field(default_factory=dict)  # For the summary and the chart.


@dataclass(frozen=True)
class Suite:
    """One table. Each task takes the Bench, and gives its rows."""

    title: str
    tasks: Mapping[str, Callable[..., Iterable[Row]]]
    quick: Sequence[str]  # The tasks of --quick.
    heads: Sequence[str] = FINDING_HEADS
    summary: Callable[[Sequence[Row]], Iterable[Row]] | None = None  # Findings about its rows.
    charted: Sequence[str] = ()  # The figures that are drawn, as speedups.


def each(
    function: Callable[..., Iterable[Row]], cases: Mapping[str, object]
) -> dict[str, Callable[..., Iterable[Row]]]:
    """A task for each case: function(name, case, bench)."""
    return {name: functools.partial(function, name, case) for name, case in cases.items()}


def seconds(value: float) -> str:
    return f"{value:#.3g}".rstrip(".")


def times(ratio: float) -> str:
    return f"{ratio:.0f}x" if ratio >= 20 else f"{ratio:.1f}x" if ratio >= 2 else f"{ratio:.2f}x"


def race(ours: float, peer: float) -> list[str]:
    return [seconds(ours), seconds(peer), times(peer / ours)]


def finding(name: str, found: str, target: str, met: bool) -> Row:
    """A row of a table whose heads are FINDING_HEADS."""
    return Row([name, found, target], {"": met})


def about(name: str, row: Row) -> Row:
    return replace(row, cells=[f"{name}: {row.cells[0]}", *row.cells[1:]])


def remark(name: str, found: str) -> Row:
    """A finding that has no target."""
    return Row([name, found], {})


def faster(name: str, ours: float, peer: float, factor: float) -> Row:
    found = f"{times(peer / ours)}: {seconds(ours)} s against {seconds(peer)} s"
    return finding(name, found, f"≥ {factor:g}x", peer / ours >= factor)


def within(name: str, ours: float, base: float, factor: float) -> Row:
    found = f"{times(ours / base)}: {seconds(ours)} s against {seconds(base)} s"
    return finding(name, found, f"≤ {factor:g}x", ours / base <= factor)


def memory(name: str, peak_mb: float, base_mb: float, factor: float) -> Row:
    found = f"{peak_mb:.0f} MB against {base_mb:.0f}"
    return finding(name, found, f"≤ {factor:g}x", peak_mb <= factor * base_mb)


def figures(rows: Sequence[Row], name: str) -> list[float]:
    return [row.figures[name] for row in rows if name in row.figures]


def mean_speedups(rows: Sequence[Row], targets: Mapping[str, float]) -> Iterable[Row]:
    """Of every figure, over rows that are each another data set."""
    for name in rows[0].figures:
        speedups = figures(rows, name)
        mean, target = statistics.geometric_mean(speedups), targets.get(name)
        subject = f"{name}, geometric mean of {len(speedups)} sets"
        found = f"{times(mean)}, from {times(min(speedups))} to {times(max(speedups))}"
        if target:
            yield finding(subject, found, f"≥ {target:g}x", mean >= target)
        else:
            yield remark(subject, found)


def verdict(row: Row) -> str:
    missed = [name for name, met in row.targets.items() if not met]
    return f"**missed** {', '.join(missed)}".strip() if missed else "met" if row.targets else BLANK


def line(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def heading(heads: Sequence[str]) -> str:
    return "\n".join(["", line([*heads, "verdict"]), line(["---"] * (len(heads) + 1))])


def markdown(row: Row, heads: Sequence[str]) -> str:
    return line([*row.cells, *[BLANK] * (len(heads) - len(row.cells)), verdict(row)])


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo").read_text()
    match = re.search(r"^model name\s*: (.+)", cpuinfo, re.MULTILINE)
    model = match[1] if match else platform.machine()
    return f"{model}, {len(os.sched_getaffinity(0))} cores, {datetime.date.today()}."
