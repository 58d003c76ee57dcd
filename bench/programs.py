"""Our programs against LIBSVM's, as whole commands."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import agreement
import datafiles
import report
from bench import Bench
from report import BLANK, Row, Suite, each
from results import Cost, Result, in_sequence
from tasks import LARGE, ONE_THREAD, OTHERS, SWEEP, USUAL_CACHE_MB, Faster, Peer, Target, Task

DATA_COPIES = 3
OVERHEAD_MB = 30
MEAN_SPEEDUP = 25
HEADS = [
    *("task", "train, s", "LIBSVM", "ratio", "on one thread", "obj, ours / LIBSVM's"),
    *("predict, s", "LIBSVM", "ratio", "on one thread", "score, ours / LIBSVM's"),
    f"MB at -m {USUAL_CACHE_MB} / limit",
]


def run_ours(bench: Bench, task: Task) -> Result:
    return bench.solve(bench.ours, task.data, task.recipe)


def run_libsvm(bench: Bench, task: Task) -> Result:
    problems = [bench.split(task.data)]
    if task.peer is Peer.CODE_COLUMNS:
        problems = datafiles.code_columns(problems[0], task.data.classes)
    recipe = replace(task.peer_recipe, variables=())
    return in_sequence([bench.solve(bench.libsvm, task.data, recipe, split) for split in problems])


def objective(result: Result) -> str:
    return f"{sum(result.objectives):.6g}" if result.objectives else BLANK


def score(result: Result) -> str:
    if result.squared_error is not None:
        return f"{result.squared_error:.4f}"
    return BLANK if result.accuracy is None else f"{result.accuracy:.2f}%"


def meets(bench: Bench, target: Target | None, ours: Cost, peer: Cost) -> bool:
    if isinstance(target, Faster):
        return peer.seconds / ours.seconds >= target.factor
    return (
        not target
        or ours.seconds <= target.factor * run_ours(bench, OTHERS[target.task]).train.seconds
    )


def memory_and_limit(bench: Bench, task: Task) -> tuple[float, float]:
    """At the default -m, since a generous one would hide any waste."""
    recipe = replace(task.recipe, cache_mb=USUAL_CACHE_MB)
    result = bench.solve(bench.ours, replace(task.data, runs_once=True), recipe)
    peak = max(cost.peak_mb for cost in (result.train, result.predict) if cost)
    held = datafiles.held_mb(bench.split(task.data).train)
    return peak, USUAL_CACHE_MB + DATA_COPIES * held + OVERHEAD_MB


def race(name: str, task: Task, bench: Bench) -> Iterator[Row]:
    """LIBSVM has one thread, so we run on all the cores and then on one."""
    on_one_thread = replace(task.recipe, variables=task.recipe.variables + ONE_THREAD)
    ours, peer = run_ours(bench, task), run_libsvm(bench, task)
    alone = bench.solve(bench.ours, task.data, on_one_thread)
    cells, targets, figures = [name], {}, {}
    for phase, target, answer in (
        ("train", task.train_target, objective),
        ("predict", task.predict_target, score),
    ):
        every, one, theirs = (getattr(result, phase) for result in (ours, alone, peer))
        if every:
            figures[phase] = theirs.seconds / every.seconds
            figures[f"{phase}, one thread"] = ratio = theirs.seconds / one.seconds
            targets[phase] = meets(bench, target, every, theirs)
            cells += [*report.race(every.seconds, theirs.seconds), report.times(ratio)]
        else:
            cells += [BLANK] * 4
        cells.append(f"{answer(ours)} / {answer(peer)}")
    peak, limit = memory_and_limit(bench, task)
    yield Row([*cells, f"{peak:.0f} / {limit:.0f}"], {**targets, "memory": peak <= limit}, figures)


def checks_of(bench: Bench, task: Task) -> Iterator[Row]:
    timed = run_ours(bench, task)
    task = replace(task, recipe=task.recipe.for_comparing)
    ours, libsvm = run_ours(bench, task), run_libsvm(bench, task)
    yield from agreement.check_objectives(task, ours, libsvm)
    yield from agreement.check_answers(task, ours if task.score is None else timed, libsvm)
    if task.peer is Peer.SAME and ours.model:
        split = bench.split(task.data)
        yield from agreement.check_models(
            split, task.recipe, bench.ours, ours, bench.libsvm, libsvm
        )


def agrees(name: str, task: Task, bench: Bench) -> Iterator[Row]:
    return (report.about(name, row) for row in checks_of(bench, task))


def means(rows: Sequence[Row]) -> Iterable[Row]:
    return report.mean_speedups(rows, {"train": MEAN_SPEEDUP, "predict": MEAN_SPEEDUP})


QUICK = ["wind8", "letter", "r8", "cadata", "shuttle"]
CHARTED = ["train", "train, one thread", "predict"]
PROGRAMS = Suite("The programs against LIBSVM", each(race, LARGE), QUICK, HEADS, means, CHARTED)
OPTIONS = Suite(
    "Other types and options, and small sets", each(race, OTHERS), ["dna", "heart_scale"], HEADS
)
AGREEMENT = Suite("Agreement with LIBSVM", each(agrees, LARGE | OTHERS), ["wind8", "cadata"])
ONE_CHANGE = Suite(
    "One change at a time, on generated data", each(race, SWEEP), ["centre", "200 rows"], HEADS
)
