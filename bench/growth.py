"""How our own time and memory grow: with classes, threads and rows; and the kernel loop's peak."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import datafiles
import report
import shell
import timing
from bench import Bench
from report import Row, Suite, each
from tasks import (
    A9A,
    C_SVC,
    COVERTYPE,
    LARGE,
    ONE_THREAD,
    WIND8,
    WIND_DEG,
    Dataset,
    Recipe,
    generated,
)

TWO_THREADS = (("OMP_NUM_THREADS", "2"),)
THREADED = {
    **{f"threads-{name}": (task.data, task.recipe) for name, task in LARGE.items()},
    "threads-wind8-s5": (WIND8, Recipe(5)),
    "threads-covertype": (COVERTYPE, C_SVC),
}
CALIBRATED = {f"probabilities-s{svm_type}": svm_type for svm_type in (0, 5, 6, 9)}


def sectors(bench: Bench) -> Iterator[Row]:
    """Each line adds to the loss, so C falls as the sectors rise."""
    costs = {
        count: bench.solve(
            bench.ours,
            replace(WIND_DEG, cost=WIND_DEG.cost * 8 / count),
            Recipe(5, extra=f"--period 360 --sectors {count}"),
        ).train
        for count in (8, 36, 360)
    }
    for count, factor in ((36, 1.5), (360, 3)):
        name = f"wind-deg `-s 5`: {count} sectors against 8"
        yield report.within(name, costs[count].seconds, costs[8].seconds, factor)
        yield report.memory(f"{name}: memory", costs[count].peak_mb, costs[8].peak_mb, 1.2)


def probabilities(name: str, svm_type: int, bench: Bench) -> Iterator[Row]:
    calibrated, plain = (
        bench.solve(bench.ours, WIND8, Recipe(svm_type, calibrated=flag)).train.seconds
        for flag in (True, False)
    )
    yield report.within(f"{name}: `-b 1` against none, on wind8", calibrated, plain, 3)


def shared_kernel(bench: Bench) -> Iterator[Row]:
    data = replace(generated(features=500, classes=8), classes=8)
    columns = datafiles.code_columns(bench.split(data), data.classes)
    apart = sum(bench.solve(bench.ours, data, C_SVC, split).train.seconds for split in columns)
    together = bench.solve(bench.ours, data, Recipe(6)).train.seconds
    yield report.within("500 features: `-s 6` against its four C-SVCs", together, apart, 0.5)


def threads(name: str, case: tuple[Dataset, Recipe], bench: Bench) -> Iterator[Row]:
    two, one = (
        bench.solve(bench.ours, case[0], replace(case[1], variables=variables)).train.seconds
        for variables in (TWO_THREADS, ONE_THREAD)
    )
    serial = 2 * two / one - 1  # Amdahl's law. It counts waiting, and a shared cache, as serial.
    yield report.faster(f"{name}: two against one, as if {serial:.0%} were serial", two, one, 1.8)


def train_and_count(bench: Bench, data: Dataset) -> tuple[timing.Usage, int]:
    options = f"-m 100 -c {data.cost} -g {data.gamma}"
    usage = bench.time("svm-train", options, bench.split(data).train, bench.scratch("growth.model"))
    return usage, int(re.findall(r"Total nSV = (\d+)", usage.stdout)[0])


def rows(bench: Bench) -> Iterator[Row]:
    (large, many), (small, few) = (
        train_and_count(bench, generated(rows=count, classes=2)) for count in (200_000, 20_000)
    )
    name = "200,000 rows against 20,000"
    yield report.within(f"{name}: time", large.seconds, small.seconds, round(10 * many / few))
    yield report.memory(f"{name}: memory", large.peak_mb, small.peak_mb, 10)


def streams(bench: Bench) -> Iterator[Row]:
    data = generated(rows=200_000, classes=2)
    few, model = bench.split(data).train, bench.scratch("growth.model")
    many = datafiles.write_rows(bench.scratch("many"), [few.read_text()] * 30)
    bench.time("svm-train", "-q", datafiles.first_rows(few, 1000), model, repeats=1)
    commands: dict[str, shell.Command] = {"svm-predict": [model, "/dev/null"], "svm-scale": []}
    for program, rest in commands.items():
        large, small = (
            timing.measure_once([bench.ours.folder / program, rows, *rest], Path("/dev/null"))
            for rows in (many, few)
        )
        name = f"{program}: six million rows against 200,000"
        yield report.memory(name, large.peak_mb, small.peak_mb, 1.2)
    many.unlink()


def crowding(bench: Bench) -> Iterator[Row]:
    for data, svm_type in ((WIND8, 5), (A9A, 0)):
        options = f"-q -s {svm_type} -c {data.cost} -g {data.gamma}".split()
        command = shlex.join(
            map(
                str,
                [bench.ours.folder / "svm-train", *options, bench.split(data).train, "/dev/null"],
            )
        )
        both, alone = (
            timing.measure(["sh", "-c", script], None, bench.ours.repeats).seconds
            for script in (f"{command} & {command}; wait", command)
        )
        yield report.within(
            f"{data.name} `-s {svm_type}`: two jobs at once against one", both, alone, 2
        )


def peak(bench: Bench) -> Iterator[Row]:
    best, *rates = map(float, shell.run([bench.ours.folder / "build/release/kernel-peak"]).split())
    for name, rate in zip(("updating f", "forming a block"), rates, strict=True):
        found = f"{rate / best:.0%}: {rate:.0f} of {best:.0f} GFLOP/s"
        is_sound = rate <= best  # Otherwise the probe has not found the peak.
        name = f"784 features, one thread: {name}"
        yield report.finding(name, found, "70 to 100% of the peak", is_sound and rate >= 0.7 * best)


GROWTH = Suite(
    "Sectors, probabilities, threads, rows and the processor's peak",
    {task.__name__: task for task in (sectors, shared_kernel, crowding, rows, streams, peak)}
    | each(probabilities, CALIBRATED)
    | each(threads, THREADED),
    ["sectors", "peak", "probabilities-s0", "probabilities-s5", "threads-wind8", "threads-a9a"],
)
