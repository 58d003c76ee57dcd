"""Large problems and hard searches, against the last release."""

from collections.abc import Iterator
from dataclasses import replace

import agreement
import report
from bench import Bench
from report import Row, Suite, each
from solvers import Programs
from tasks import C_SVC, CADATA, COVERTYPE, WIND8, Dataset, Recipe, generated

COVERS = {  # And how many times as fast as the release each is to train.
    "covertype-60000": (replace(COVERTYPE, first_rows=60_000), 5),
    "covertype": (COVERTYPE, 15),
}
NARROW = replace(generated(cost=4, gamma=64, rows=100_000, features=3, noise=0.05), runs_once=True)
NARROW_TYPES = {f"narrow-s{svm_type}": Recipe(svm_type, nu=0.2) for svm_type in range(10)}
SEARCHES = {
    f"grid-s{svm_type}-{rows}": (replace(data, first_rows=rows), svm_type)
    for rows in (2000, 10_000)
    for data, svm_type in ((WIND8, 5), (CADATA, 3))
}


def against_released(
    name: str, data: Dataset, recipe: Recipe, factor: float, bench: Bench
) -> Iterator[Row]:
    ours, old = (bench.solve(programs, data, recipe) for programs in (bench.ours, bench.released))
    yield report.faster(f"{name}: train", ours.train.seconds, old.train.seconds, factor)
    if recipe == recipe.for_comparing:
        check = agreement.compare_objectives("released", ours.objectives, old.objectives)
        yield report.about(name, check)
    assert ours.predict and old.predict
    factor = 10 if data == COVERTYPE else 1
    yield report.faster(f"{name}: predict", ours.predict.seconds, old.predict.seconds, factor)


def covertype(name: str, case: tuple[Dataset, float], bench: Bench) -> Iterator[Row]:
    return against_released(name, case[0], C_SVC, case[1], bench)


def narrow(name: str, recipe: Recipe, bench: Bench) -> Iterator[Row]:
    whole, tenth = (
        bench.solve(bench.ours, data, recipe).train.seconds
        for data in (NARROW, replace(NARROW, first_rows=10_000))
    )
    yield report.within(f"{name}: 100,000 rows against 10,000", whole, tenth, 25)
    yield from against_released(name, NARROW, recipe, 5, bench)


def time_search(bench: Bench, programs: Programs, data: Dataset, svm_type: int) -> float:
    """The default grid, on the folds that both versions have. Its record is grid.out."""
    options = f"-s {svm_type} --folds shuffled -out"
    files = bench.scratch("grid.out"), bench.split(data).train
    repeats = 1 if data.first_rows > 1000 else programs.repeats
    return bench.time(programs.folder / "svm-grid", options, *files, repeats=repeats).seconds


def search(name: str, case: tuple[Dataset, int], bench: Bench) -> Iterator[Row]:
    ours = time_search(bench, bench.ours, *case)
    stalled = bench.scratch("grid.out").read_text().count("converged=no")
    found = f"{stalled}, in {report.seconds(ours)} s"
    yield report.finding(f"{name}: cells that did not converge", found, "0", stalled == 0)
    yield report.faster(name, ours, time_search(bench, bench.released, *case), 3)


LARGE_PROBLEMS = Suite(
    "Large problems and hard searches, against version 0.1",
    each(covertype, COVERS) | each(narrow, NARROW_TYPES) | each(search, SEARCHES),
    ["covertype-60000", "narrow-s0", "grid-s5-2000"],
)
