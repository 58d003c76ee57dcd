"""The Markdown tables, with a verdict on every target."""

import datetime
import os
import platform
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from contest import DATA_COPIES, OVERHEAD_MB, AnyOutcome, Outcome
from errands import ErrandOutcome
from results import Cost, Result
from tasks import C_SVC, CACHE_MB, TOLERANCE, AnyTask, Errand, Faster, Peer, Target, Task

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
    cost: Callable[[Result], Cost | None]
    target: Callable[[Task], Target | None]

    def seconds(self, result: Result) -> float:
        cost = self.cost(result)
        assert cost is not None
        return cost.seconds


def objective(result: Result) -> str:
    return f"{sum(result.objectives):.3f}" if result.objectives else BLANK


def score(result: Result) -> str:
    if result.squared_error is not None:
        return f"MSE {result.squared_error:.4f}"
    if result.accuracy is None:
        return BLANK
    mae = "" if result.circular_mae is None else f", MAE {result.circular_mae:.3f}"
    return f"{result.accuracy:.2f}%{mae}"


PHASES = (
    Phase("Training", "obj", objective, lambda r: r.train, lambda t: t.train_target),
    Phase("Prediction", "score", score, lambda r: r.predict, lambda t: t.predict_target),
)


def judge_speedup(target: Faster, speedup: float) -> tuple[str, bool]:
    return f"≥ {target.factor:g}x LIBSVM", speedup >= target.factor


def judge_speed(outcome: Outcome, phase: Phase, target: Target) -> tuple[str, bool]:
    ours = phase.seconds(outcome.ours)
    if isinstance(target, Faster):
        return judge_speedup(target, phase.seconds(outcome.libsvm) / ours)
    ratio = ours / phase.seconds(outcome.yardsticks[target.task])
    return f"≤ {target.factor:g}x the time of {target.task}: {ratio:.2f}x", ratio <= target.factor


def time_cells(ours: float, peers: Sequence[float | None]) -> list[str]:
    """Every time, and then each peer's over ours."""
    times = [f"{value:#.3g}" if value else BLANK for value in (ours, *peers)]
    return times + [f"{value / ours:.2f}x" if value else BLANK for value in peers]


def speed_row(outcome: Outcome, phase: Phase, target: Target) -> Row:
    peers = (outcome.libsvm, outcome.onedal)
    seconds = [phase.seconds(peer) if peer else None for peer in peers]
    times = time_cells(phase.seconds(outcome.ours), seconds)
    qualities = [phase.quality(result) if result else BLANK for result in (outcome.ours, *peers)]
    wanted, met = judge_speed(outcome, phase, target)
    return Row([outcome.task.name, *qualities, *times, wanted], met)


def speed_table(outcomes: Sequence[Outcome], phase: Phase) -> Table:
    qualities = [f"{solver} {phase.quality_name}" for solver in ("our", "LIBSVM", "oneDAL")]
    times = ["ours (s)", "LIBSVM (s)", "oneDAL in memory (s)"]
    heads = ["task", *qualities, *times, "LIBSVM / ours", "oneDAL / ours", "target"]
    rows = [
        speed_row(each, phase, target) for each in outcomes if (target := phase.target(each.task))
    ]
    return Table(phase.title, heads, rows)


def errand_row(outcome: ErrandOutcome) -> Row:
    ours, libsvm = outcome.our_seconds, outcome.libsvm_seconds
    wanted, met = judge_speedup(outcome.task.target, libsvm / ours)
    return Row([outcome.task.name, *time_cells(ours, [libsvm]), wanted], met)


def errand_table(outcomes: Sequence[ErrandOutcome]) -> Table:
    heads = ["task", "ours (s)", "LIBSVM (s)", "LIBSVM / ours", "target"]
    return Table("Scaling and single rows", heads, [errand_row(outcome) for outcome in outcomes])


def peaks(result: Result) -> list[float | None]:
    return [cost.peak_mb if cost else None for cost in (result.train, result.predict)]


def memory_row(outcome: Outcome) -> Row:
    ours, limit = peaks(outcome.ours), outcome.limit_mb
    cells = [f"{mb:.1f}" if mb else BLANK for mb in (*ours, *peaks(outcome.libsvm), limit)]
    return Row([outcome.task.name, *cells], max(filter(None, ours)) <= limit)


def memory_table(outcomes: Sequence[Outcome]) -> Table:
    heads = ["task", "our train", "our predict", "LIBSVM train", "LIBSVM predict", "limit"]
    return Table("Peak memory (MB)", heads, [memory_row(outcome) for outcome in outcomes])


def agreement_table(outcomes: Sequence[AnyOutcome]) -> Table:
    rows = [
        Row([outcome.task.name, check.subject, check.found, check.target], check.met)
        for outcome in outcomes
        for check in outcome.checks
    ]
    return Table("Agreement", ["task", "check", "found", "target"], rows)


def failure_table(failures: dict[str, str]) -> Table:
    rows = [Row([name, " ".join(why.split())], False) for name, why in failures.items()]
    return Table("Tasks that failed to run", ["task", "cause"], rows)


def tables(outcomes: Sequence[AnyOutcome], failures: dict[str, str]) -> list[Table]:
    trained = [outcome for outcome in outcomes if isinstance(outcome, Outcome)]
    every = [
        *(speed_table(trained, phase) for phase in PHASES),
        errand_table([outcome for outcome in outcomes if isinstance(outcome, ErrandOutcome)]),
        memory_table(trained),
        agreement_table(outcomes),
        failure_table(failures),
    ]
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


def task_note(task: AnyTask) -> str:
    if isinstance(task, Errand):
        return f"- {task.name}: {task.job.value}."
    options = " ".join(task.recipe.train_options)
    note = f"- {task.name}: `{options} -c {task.data.cost:g} -g {task.data.gamma:g}`."
    if task.peer is Peer.CODE_COLUMNS:
        note += " The peers train and predict one C-SVC per code column; their times are summed."
    elif task.peer is Peer.ONE_VS_ONE:
        note += f" The peers train, and predict with, a `-s 0` model of {task.data.name}."
    if task.recipe.for_comparing != task.recipe:
        note += (
            f" Agreement with LIBSVM is checked at `-e {task.recipe.for_comparing.tolerance:g}`."
        )
    if task.peer_recipe == C_SVC and "sparse" in task.data.arrays:
        choice = ", whichever is faster in each phase" if len(task.data.arrays) > 1 else ""
        note += f" oneDAL gets {' or '.join(task.data.arrays)} arrays{choice}."
    return note


def heading(tasks: Sequence[AnyTask]) -> str:
    lines = [
        "# circsvm benchmark",
        "",
        f"{cpu_model()}, {core_count()} cores, {datetime.date.today()}.",
        "",
        f"RBF kernel, `-e {TOLERANCE} -m {CACHE_MB}`. Our times and LIBSVM's are of whole commands,"
        " files included; oneDAL's are of calls on float32 arrays already in memory."
        " `obj` is summed over sub-problems, the score is test accuracy or mean squared error,"
        " and MAE is in steps of the ring."
        f" The memory limit is `-m`, plus {DATA_COPIES}x the training data as LIBSVM"
        f" holds it, plus {OVERHEAD_MB} MB.",
        "",
        *map(task_note, tasks),
    ]
    return "\n".join(lines)


def print_report(
    tasks: Sequence[AnyTask], outcomes: Sequence[AnyOutcome], failures: dict[str, str]
) -> bool:
    """Print everything, and return whether every target was met."""
    shown = tables(outcomes, failures)
    verdicts = [row.met for table in shown for row in table.rows]
    total = f"{sum(verdicts)} of {len(verdicts)} targets met."
    print(heading(tasks), *map(markdown, shown), total, sep="\n\n")
    return all(verdicts)
