"""Nothing that the other suites time may be slower than in the last release."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import replace

import arrays
import grids
import large
import linear
import report
import utilities
from bench import Bench
from report import Row, Suite, each
from solvers import Programs
from tasks import LARGE, OTHERS, SWEEP, Dataset, Recipe

NOISE = 1.05  # Two runs of one program differ by as much.
SECOND_LOOK = 3  # Times the repeats, for both sides, if ours seems the slower.

Timer = Callable[[Bench, Programs], dict[str, float]]  # The seconds of each phase.


def commands(data: Dataset, recipe: Recipe) -> Timer:
    def timer(bench: Bench, programs: Programs) -> dict[str, float]:
        result = bench.solve(programs, data, recipe)
        costs = {"train": result.train, "predict": result.predict}
        return {phase: cost.seconds for phase, cost in costs.items() if cost}

    return timer


def python(data: Dataset, bench: Bench, programs: Programs) -> dict[str, float]:
    bench = replace(bench, ours=replace(bench.ours, repeats=programs.repeats))
    found = arrays.run(bench, programs.name, data, data.arrays[0], "float32")
    return {"fit": found.fit[0], "predict": found.predict[0]}


def scale(data: Dataset, bench: Bench, programs: Programs) -> dict[str, float]:
    return {"svm-scale": utilities.time_scale(bench, programs, data)[0]}


def rows(data: Dataset, bench: Bench, programs: Programs) -> dict[str, float]:
    return {"svm_predict": utilities.time_rows(bench, programs, data)[0]}


def grid(data: Dataset, bench: Bench, programs: Programs) -> dict[str, float]:
    return {"svm-grid": large.time_search(bench, programs, data, 0)}


def no_slower(name: str, timer: Timer, bench: Bench) -> Iterator[Row]:
    for factor in (1, SECOND_LOOK):
        ours, old = (
            timer(bench, replace(programs, repeats=factor * programs.repeats))
            for programs in (bench.ours, bench.released)
        )
        if all(ours[phase] <= NOISE * old[phase] for phase in ours):
            break
    for phase in ours:
        yield report.within(f"{name}: {phase}", ours[phase], old[phase], NOISE)


TIMERS: dict[str, Timer] = {
    **{name: commands(task.data, task.recipe) for name, task in (LARGE | OTHERS | SWEEP).items()},
    **{
        f"linear, {name}": commands(data, Recipe(0, extra="-t 0"))
        for name, data in linear.SETS.items()
    },
    **{
        name + suffix: functools.partial(timer, data)
        for timer, sets, suffix in (
            (python, arrays.SETS, "-python"),
            (scale, utilities.SCALED, ""),
            (rows, utilities.PREDICTED, ""),
            (grid, grids.SEARCHED, "-grid"),
        )
        for name, data in sets.items()
    },
}
NO_SLOWER = Suite(
    "Our time over that of version 0.1",
    each(no_slower, TIMERS),
    [*LARGE, "wind8-s5", "wind8-s1", "wind8-b1", "heart_scale", "centre", "wind8-1000-grid"],
)
