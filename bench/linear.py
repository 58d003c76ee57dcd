"""The linear kernel against LIBLINEAR's `-s 3 -B 1`, by the primal value of a C-SVC."""

import shutil
from collections.abc import Iterator

import peers
import report
from bench import Bench
from report import Row, Suite, each
from tasks import Dataset, generated

TOLERANCES = (0.1, 0.03, 0.001)
SETS = {
    "20 features": generated(rows=200_000, classes=2),
    "100 features": generated(rows=200_000, classes=2, features=100),
    "20,000 sparse features": generated(rows=200_000, classes=2, features=20_000, nonzeros=40),
}


def against_liblinear(name: str, data: Dataset, bench: Bench) -> Iterator[Row]:
    """What counts is the loosest of our tolerances that does as well as LIBLINEAR's default."""
    train = bench.split(data).train
    theirs, *models = (bench.scratch(f"linear{each}.model") for each in ("", *TOLERANCES))
    program = shutil.which("liblinear-train") or "liblinear-train"
    peer = bench.time(program, f"-q -s 3 -B 1 -c {data.cost}", train, theirs).seconds
    times = [
        bench.time("svm-train", f"-q -t 0 -c {data.cost} -e {tolerance}", train, model).seconds
        for tolerance, model in zip(TOLERANCES, models, strict=True)
    ]
    goal, *reached = peers.call(
        bench.work, "primal_value.primal_values", data.cost, train, [theirs, *models]
    )
    at = next((at for at, value in enumerate(reached) if value <= goal), -1)
    yield report.within(f"{name}: `-e {TOLERANCES[at]}` against LIBLINEAR", times[at], peer, 2)
    options = f"-q -t 0 -c {data.cost} -e {TOLERANCES[at]} --threads 1"
    alone = bench.time("svm-train", options, train, models[at]).seconds
    yield report.within(f"{name}: the same on one thread, as LIBLINEAR is", alone, peer, 2)
    found, met = f"{reached[at]:.2f}", reached[at] <= goal
    yield report.finding(f"{name}: primal value", found, f"≤ {goal:.2f}", met)
    found = f"{report.seconds(times[-1])} s, primal value {reached[-1]:.2f}"
    yield report.remark(f"{name}: the default `-e`", found)


LINEAR = Suite("The linear kernel on 200,000 rows", each(against_liblinear, SETS), ["20 features"])
