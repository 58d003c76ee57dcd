"""A search for tasks on which LIBSVM is the faster: odd shapes of data, with options by lot."""

import random
from collections.abc import Iterator, Sequence

import report
import shell
import timing
from bench import Bench
from errors import BenchError
from report import Row, Suite, each
from solvers import Programs
from tasks import Dataset, generated

DRAWS = 20  # For each shape.
PATIENCE_SECONDS = 2
SECOND_LOOK = 5  # Runs of both sides, if ours seems the slower.
SHAPES = {
    "10 rows": generated(rows=10, classes=2),
    "200 rows": generated(rows=200),
    "1 feature": generated(rows=1000, features=1),
    "separable": generated(rows=3000, features=2, classes=2, noise=0),
    "noise": generated(rows=1000, features=5, classes=2, noise=100),
    "100 classes": generated(rows=300, classes=100),
    "rare classes": generated(rows=2000, majority=0.99),
    "wide": generated(rows=40, features=5000),
    "very sparse": generated(rows=1000, features=100_000, nonzeros=3),
}
CHOICES = {
    "-s": (0, 0, 1, 2, 3, 4),
    "-t": (0, 1, 2, 2, 3),
    "-c": [2.0**power for power in range(-5, 16, 4)],
    "-g": [2.0**power for power in range(-13, 8, 4)],
    "-n": (0.01, 0.1, 0.5),
    "-e": (0.1, 0.001, 0.001, 1e-5),
    "-m": (1, 100, 100),
    "-h": (0, 1, 1),
    "-b": (0, 0, 1),
}


def time_train(bench: Bench, programs: Programs, data: Dataset, options: str, runs: int) -> float:
    """A run that is stopped counts as infinitely slow, and so does one that fails."""
    model, trainer = bench.scratch("hunt.model"), programs.folder / "svm-train"
    words = [str(PATIENCE_SECONDS), str(trainer), "-q", *options.split()]
    command: shell.Command = ["timeout", *words, bench.split(data).train, model]
    try:
        return timing.measure(command, model, runs).seconds
    except BenchError:
        return float("inf")


def race(bench: Bench, data: Dataset, options: str) -> tuple[float, float] | None:
    """Our time and LIBSVM's, unless LIBSVM refuses the task or does not finish it."""
    for runs in (1, SECOND_LOOK):
        peer = time_train(bench, bench.libsvm, data, options, runs)
        if peer > PATIENCE_SECONDS:
            return None
        ours = time_train(bench, bench.ours, data, options, runs)
        if ours <= peer:
            break
    return ours, peer


def hunt(name: str, data: Dataset, bench: Bench) -> Iterator[Row]:
    shell.progress(f"{DRAWS} tasks on {data.name}")
    lot, races = random.Random(name), {}
    for _ in range(DRAWS):
        options = " ".join(f"{flag} {lot.choice(values)}" for flag, values in CHOICES.items())
        if times := race(bench, data, options):
            races[options] = times
    ranked = sorted(races, key=lambda options: races[options][1] / races[options][0])
    lost = sum(ours > peer for ours, peer in races.values())
    for at, options in enumerate(ranked[: max(lost, 1)]):
        row = report.faster(f"{name}: `{options}`", *races[options], 1)
        yield Row(row.cells, row.targets, {} if at else {"tasks": len(races), "lost": lost})


def tally(rows: Sequence[Row]) -> Iterator[Row]:
    tasks, lost = (sum(report.figures(rows, name)) for name in ("tasks", "lost"))
    yield report.finding("tasks on which LIBSVM trains faster", f"{lost} of {tasks}", "0", not lost)


HUNT = Suite(
    "A search for losses to LIBSVM: each one, or else the closest task",
    each(hunt, SHAPES),
    ["10 rows", "200 rows", "separable", "wide"],
    summary=tally,
)
