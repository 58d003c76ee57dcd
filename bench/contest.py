"""Our programs against LIBSVM's, as whole commands."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import agreement
import datafiles
import report
from report import BLANK, FINDING_HEADS, Row, Table
from results import Cost, Result, in_sequence
from tasks import MEAN_SPEEDUP, SWEEP, TASKS, TENFOLD, Faster, Peer, Target, Task
from workshop import Workshop

DATA_COPIES = 3
OVERHEAD_MB = 30
HEADS = [
    *("task", "train, s", "LIBSVM", "ratio", "obj, ours / LIBSVM's"),
    *("predict, s", "LIBSVM", "ratio", "score, ours / LIBSVM's", "MB / limit"),
]


def run_ours(shop: Workshop, task: Task) -> Result:
    return shop.solve(shop.ours, task.data, task.recipe)


def run_libsvm(shop: Workshop, task: Task) -> Result:
    problems = [shop.split(task.data)]
    if task.peer is Peer.CODE_COLUMNS:
        problems = datafiles.code_columns(problems[0], task.data.classes)
    recipe = replace(task.peer_recipe, variables=())
    return in_sequence([shop.solve(shop.libsvm, task.data, recipe, split) for split in problems])


def objective(result: Result) -> str:
    return f"{sum(result.objectives):.6g}" if result.objectives else BLANK


def score(result: Result) -> str:
    if result.squared_error is not None:
        return f"{result.squared_error:.4f}"
    return BLANK if result.accuracy is None else f"{result.accuracy:.2f}%"


def meets(shop: Workshop, target: Target | None, ours: Cost, peer: Cost) -> bool:
    if isinstance(target, Faster):
        return peer.seconds / ours.seconds >= target.factor
    return (
        not target
        or ours.seconds <= target.factor * run_ours(shop, TASKS[target.task]).train.seconds
    )


def task_row(shop: Workshop, task: Task) -> Row:
    ours, peer = run_ours(shop, task), run_libsvm(shop, task)
    cells = [task.name, *report.race(ours.train.seconds, peer.train.seconds)]
    cells.append(f"{objective(ours)} / {objective(peer)}")
    targets = {"train": meets(shop, task.train_target, ours.train, peer.train)}
    speedups = {"train": peer.train.seconds / ours.train.seconds}
    if ours.predict and peer.predict:
        cells += report.race(ours.predict.seconds, peer.predict.seconds)
        targets["predict"] = meets(shop, task.predict_target, ours.predict, peer.predict)
        speedups["predict"] = peer.predict.seconds / ours.predict.seconds
    else:
        cells += [BLANK] * 3
    peak = max(cost.peak_mb or 0 for cost in (ours.train, ours.predict) if cost)
    held = datafiles.held_mb(shop.split(task.data).train)
    limit = task.recipe.cache_mb + DATA_COPIES * held + OVERHEAD_MB
    cells += [f"{score(ours)} / {score(peer)}", f"{peak:.0f} / {limit:.0f}"]
    is_large = task.train_target == TENFOLD
    return Row(cells, {**targets, "memory": peak <= limit}, speedups if is_large else {})


def checks_of(shop: Workshop, task: Task) -> Iterator[agreement.Check]:
    timed = run_ours(shop, task)
    task = replace(task, recipe=task.recipe.for_comparing)
    ours, libsvm = run_ours(shop, task), run_libsvm(shop, task)
    yield from agreement.check_objectives(task, ours, libsvm)
    yield from agreement.check_answers(task, ours if task.score is None else timed, libsvm)
    if task.peer is Peer.SAME and ours.model:
        split = shop.split(task.data)
        yield from agreement.check_models(split, task.recipe, shop.ours, ours, shop.libsvm, libsvm)


def check_rows(name: str, checks: Iterable[agreement.Check]) -> list[Row]:
    return [report.finding(f"{name}: {c.subject}", c.found, c.target, c.met) for c in checks]


def programs(shop: Workshop) -> Iterator[Table]:
    tasks = [task for task in TASKS.values() if shop.wants(task.name)]
    rows = [task_row(shop, task) for task in tasks]
    yield Table("The programs against LIBSVM", HEADS, rows)
    means = [
        report.mean_speedup(f"{phase} on the large tasks", speedups, MEAN_SPEEDUP)
        for phase in ("train", "predict")
        if (speedups := [row.speedups[phase] for row in rows if phase in row.speedups])
    ]
    yield Table("Means against LIBSVM", FINDING_HEADS, means)
    checks = [row for task in tasks for row in check_rows(task.name, checks_of(shop, task))]
    yield Table("Agreement with LIBSVM", FINDING_HEADS, checks)


def sweep(shop: Workshop) -> Iterator[Table]:
    rows = [task_row(shop, task) for task in SWEEP if shop.wants(task.name)]
    yield Table("One change at a time, on generated data", HEADS, rows)
