"""The Markdown tables, with a verdict on every target."""

import datetime
import os
import platform
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from contest import DATA_COPIES, OVERHEAD_MB, Outcome
from results import Cost, Result
from tasks import CACHE_MB, TOLERANCE, Faster, Peer, Target, Task

BLANK = "-"


@dataclass(frozen=True)
class Row:
    cells: list[str]
    met: bool


@dataclass(frozen=True)
class Table:
    title: str
    heads: list[str]
    rows: list[Row]


@dataclass(frozen=True)
class Phase:
    """What differs between the training table and the prediction table."""

    title: str
    quality_name: str
    quality: Callable[[Result], str]
    cost: Callable[[Result], Cost]
    target: Callable[[Task], Target]


def objective(result: Result) -> str:
    return f"{sum(result.objectives):.3f}" if result.objectives else BLANK


def score(result: Result) -> str:
    if result.accuracy is None:
        return BLANK
    mae = "" if result.circular_mae is None else f", MAE {result.circular_mae:.3f}"
    return f"{result.accuracy:.2f}%{mae}"


PHASES = (
    Phase("Training", "obj", objective, lambda r: r.train, lambda t: t.train_target),
    Phase("Prediction", "score", score, lambda r: r.predict, lambda t: t.predict_target),
)


def judge_speed(outcome: Outcome, phase: Phase) -> tuple[str, bool]:
    target, ours = phase.target(outcome.task), phase.cost(outcome.ours).seconds
    if isinstance(target, Faster):
        speedup = phase.cost(outcome.libsvm).seconds / ours
        return f"≥ {target.factor:g}x LIBSVM", speedup >= target.factor
    ratio = ours / phase.cost(outcome.yardsticks[target.task]).seconds
    return f"≤ {target.factor:g}x the time of {target.task}: {ratio:.2f}x", ratio <= target.factor


def speed_row(outcome: Outcome, phase: Phase) -> Row:
    results = (outcome.ours, outcome.libsvm, outcome.onedal)
    ours = phase.cost(outcome.ours).seconds
    seconds = [phase.cost(result).seconds if result else None for result in results]
    times = [f"{value:#.3g}" if value else BLANK for value in seconds]
    ratios = [f"{value / ours:.2f}x" if value else BLANK for value in seconds[1:]]
    qualities = [phase.quality(result) if result else BLANK for result in results]
    target, met = judge_speed(outcome, phase)
    return Row([outcome.task.name, *qualities, *times, *ratios, target], met)


def speed_table(outcomes: Sequence[Outcome], phase: Phase) -> Table:
    qualities = [f"{solver} {phase.quality_name}" for solver in ("our", "LIBSVM", "oneDAL")]
    times = ["ours (s)", "LIBSVM (s)", "oneDAL in memory (s)"]
    heads = ["task", *qualities, *times, "LIBSVM / ours", "oneDAL / ours", "target"]
    return Table(phase.title, heads, [speed_row(outcome, phase) for outcome in outcomes])


def memory_row(outcome: Outcome) -> Row:
    ours = [phase.cost(outcome.ours).peak_mb for phase in PHASES]
    libsvm = [phase.cost(outcome.libsvm).peak_mb for phase in PHASES]
    cells = [f"{mb:.1f}" if mb else BLANK for mb in (*ours, *libsvm, outcome.limit_mb)]
    return Row(
        [outcome.task.name, *cells], all(mb is not None and mb <= outcome.limit_mb for mb in ours)
    )


def memory_table(outcomes: Sequence[Outcome]) -> Table:
    heads = ["task", "our train", "our predict", "LIBSVM train", "LIBSVM predict", "limit"]
    return Table("Peak memory (MB)", heads, [memory_row(outcome) for outcome in outcomes])


def agreement_table(outcomes: Sequence[Outcome]) -> Table:
    rows = [
        Row([outcome.task.name, check.subject, check.found, check.target], check.met)
        for outcome in outcomes
        for check in outcome.checks
    ]
    return Table("Agreement", ["task", "check", "found", "target"], rows)


def failure_table(failures: dict[str, str]) -> Table:
    rows = [Row([name, " ".join(why.split())], False) for name, why in failures.items()]
    return Table("Tasks that failed to run", ["task", "cause"], rows)


def tables(outcomes: Sequence[Outcome], failures: dict[str, str]) -> list[Table]:
    speeds = [speed_table(outcomes, phase) for phase in PHASES]
    every = [*speeds, memory_table(outcomes), agreement_table(outcomes), failure_table(failures)]
    return [table for table in every if table.rows]


def markdown(table: Table) -> str:
    grid = [[*table.heads, "verdict"]]
    grid += [[*row.cells, "met" if row.met else "MISSED"] for row in table.rows]
    grid = [[cell.replace("|", r"\|") for cell in line] for line in grid]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    grid.insert(1, ["-" * width for width in widths])
    lines = [f"| {' | '.join(map(str.ljust, line, widths))} |" for line in grid]
    return "\n".join([f"## {table.title}", "", *lines])


def cpu_model() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    match = re.search(r"^model name\s*: (.+)", text, re.MULTILINE)
    return match[1] if match else platform.machine()


def core_count() -> int | None:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def task_note(task: Task) -> str:
    note = f"- {task.name}: `-s {task.svm_type} -c {task.data.cost:g} -g {task.data.gamma:g}`."
    if task.peer is Peer.CODE_COLUMNS:
        note += " The peers train and predict one C-SVC per code column; their times are summed."
    elif task.svm_type != 0:
        note += f" The peers train, and predict with, a `-s 0` model of {task.data.name}."
    if task.data.sparse:
        note += " oneDAL gets sparse arrays."
    return note


def heading(tasks: Sequence[Task]) -> str:
    lines = [
        "# circsvm benchmark",
        "",
        f"{cpu_model()}, {core_count()} cores, {datetime.date.today()}.",
        "",
        f"RBF kernel, `-e {TOLERANCE} -m {CACHE_MB}`. Our times and LIBSVM's are of whole commands,"
        " files included; oneDAL's are of calls on float32 arrays already in memory."
        " `obj` is summed over sub-problems, the score is test accuracy, and MAE is in steps of"
        f" the ring. The memory limit is `-m`, plus {DATA_COPIES}x the training data as LIBSVM"
        f" holds it, plus {OVERHEAD_MB} MB.",
        "",
        *map(task_note, tasks),
    ]
    return "\n".join(lines)


def print_report(
    tasks: Sequence[Task], outcomes: Sequence[Outcome], failures: dict[str, str]
) -> bool:
    """Print everything, and return whether every target was met."""
    shown = tables(outcomes, failures)
    verdicts = [row.met for table in shown for row in table.rows]
    total = f"{sum(verdicts)} of {len(verdicts)} targets met."
    print(heading(tasks), *map(markdown, shown), total, sep="\n\n")
    return all(verdicts)
