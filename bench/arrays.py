"""The Python package against oneDAL and scikit-learn, on arrays in memory."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import peers
import report
import shell
from bench import Bench
from report import Row, Suite, each
from tasks import CADATA, COVERTYPE, LARGE, Dataset, generated

DTYPES = ("float32", "float64")
SPEEDUP, MEAN_SPEEDUP, MOST_OVERHEAD = 2, 4, 0.1
MILLION = 1_000_000
HEADS = [
    *("set", "fit, s", "oneDAL", "ratio", "same instructions", "obj and score", "oneDAL's"),
    *("predict float32, s", "oneDAL", "ratio", "same instructions"),
    *("float64, s", "oneDAL", "ratio", "same instructions", "Python's share"),
]
FITS = {  # And how many times as fast as oneDAL each is to be.
    **{
        f"dense-{count}": (generated(rows=9000, features=count, classes=2), 3)
        for count in (300, 800)
    },
    "covertype-100000": (replace(COVERTYPE, first_rows=100_000), 40),
}


@dataclass(frozen=True)
class Run:
    fit: tuple[float, float]  # Seconds in all, and within csvm.h.
    predict: tuple[float, float]
    quality: str


@functools.cache
def onedal_instructions(work: Path) -> str:
    return str(peers.call(work, "time_arrays.onedal_instructions"))


def call(bench: Bench, library: str, function: str, *arguments: object, **variables: str) -> Any:
    package = (bench.released if library == "released" else bench.ours).folder / "python"
    name = f"time_arrays.{function}"
    return peers.call(bench.work, name, *arguments, PYTHONPATH=str(package), **variables)


def run(bench: Bench, library: str, data: Dataset, *form: str, **variables: str) -> Run:
    shell.progress(f"{library}: {data.name}, {' '.join([*form, *variables.values()])}")
    split, settings = bench.split(data), {"C": data.cost, "gamma": data.gamma}
    estimator, runs = "SVR" if data == CADATA else "SVC", data.runs(bench.ours.repeats)
    arguments = (library, estimator, form, (split.train, split.test), settings, runs)
    return Run(**call(bench, library, "time_form", *arguments, **variables))


def best_runs(bench: Bench, library: str, data: Dataset, **variables: str) -> dict[str, Run]:
    """The run with the best fit of any form, and with the best prediction in each precision."""
    runs = {
        dtype: [run(bench, library, data, form, dtype, **variables) for form in data.arrays]
        for dtype in DTYPES
    }
    fit = min((found for forms in runs.values() for found in forms), key=lambda found: found.fit)
    return {"fit": fit} | {
        f"predict {dtype}": min(runs[dtype], key=lambda found: found.predict) for dtype in DTYPES
    }


def seconds(runs: dict[str, Run], phase: str) -> tuple[float, float]:
    return runs[phase].fit if phase == "fit" else runs[phase].predict


def race(name: str, data: Dataset, bench: Bench) -> Iterator[Row]:
    instructions = onedal_instructions(bench.work)
    ours, peer = (best_runs(bench, library, data) for library in ("circsvm", "oneDAL"))
    matched = best_runs(bench, "circsvm", data, CIRCSVM_SIMD=instructions)
    cells = [name]
    figures: dict[str, float] = {}
    for phase in ours:
        usual, same, theirs = (seconds(runs, phase)[0] for runs in (ours, matched, peer))
        figures |= {phase: theirs / usual, f"{phase}, both {instructions}": theirs / same}
        cells += [*report.race(usual, theirs), report.times(theirs / same)]
        cells += [ours[phase].quality, peer[phase].quality] * (phase == "fit")
    overhead = max(whole / native - 1 for whole, native in (seconds(ours, key) for key in ours))
    targets = {phase: figures[phase] >= SPEEDUP for phase in ours}
    yield Row([*cells, f"{overhead:.0%}"], {**targets, "share": overhead <= MOST_OVERHEAD}, figures)


def means(rows: Sequence[Row]) -> Iterable[Row]:
    return report.mean_speedups(rows, {"fit": MEAN_SPEEDUP})


def fit(name: str, case: tuple[Dataset, float], bench: Bench) -> Iterator[Row]:
    """In float32, which is the faster for oneDAL."""
    (data, factor), form = case, ("dense", "float32")
    ours, peer = (run(bench, library, data, *form) for library in ("circsvm", "oneDAL"))
    yield report.faster(f"{name}: fit against oneDAL", ours.fit[0], peer.fit[0], factor)
    instructions = onedal_instructions(bench.work)
    same = run(bench, "circsvm", data, *form, CIRCSVM_SIMD=instructions)
    yield report.faster(f"{name}: both with {instructions}", same.fit[0], peer.fit[0], 1)
    yield report.remark(f"{name}: obj and score", f"{ours.quality} against {peer.quality}")


def against_sklearn(name: str, ours: Sequence[float], peer: Sequence[float]) -> Iterator[Row]:
    for phase, mine, theirs in zip(("fit", "predict"), ours, peer, strict=True):
        yield report.faster(f"{name}: {phase} against scikit-learn", mine, theirs, 1)


def small(bench: Bench) -> Iterator[Row]:
    runs = (
        run(bench, library, generated(rows=200), "dense", "float64")
        for library in ("circsvm", "scikit-learn")
    )
    return against_sklearn("200 rows", *((found.fit[0], found.predict[0]) for found in runs))


def precomputed(bench: Bench) -> Iterator[Row]:
    count = min(5000, bench.most_rows)
    times = (
        call(bench, library, "time_precomputed", library, count, 3 * bench.ours.repeats)
        for library in ("circsvm", "scikit-learn")
    )
    return against_sklearn("a precomputed kernel of 5,000 rows", *times)


def memory(bench: Bench) -> Iterator[Row]:
    for method, beyond in (("predict", "the result"), ("fit", "`-m`")):
        size, extra = call(bench, "circsvm", "extra_memory", method, min(MILLION, bench.most_rows))
        limit = 80 if method == "predict" else 1.5 * size
        name = f"{method} on a million rows of float32, {size:.0f} MB: memory beyond {beyond}"
        yield report.finding(name, f"{extra:.0f} MB", f"< {limit:.0f} MB", extra < limit)


SETS = {name: task.data for name, task in LARGE.items()}
CHARTED = ["fit", "predict float32", "predict float64"]
ARRAYS = Suite(
    "Python against oneDAL", each(race, SETS), ["wind8", "cadata"], HEADS, means, CHARTED
)
PYTHON = Suite(
    "Python: dense and narrow problems, small inputs, and memory",
    each(fit, FITS) | {task.__name__: task for task in (small, precomputed, memory)},
    ["dense-300", "small", "precomputed", "memory"],
)
