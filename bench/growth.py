"""How our own time and memory grow: with classes, threads and rows; and the kernel loop's peak."""

import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import datafiles
import report
import shell
import timing
from report import FINDING_HEADS, Row, Table
from tasks import (
    A9A,
    C_SVC,
    CADATA,
    FASHION,
    LETTER,
    R8,
    WIND8,
    WIND_DEG,
    Dataset,
    Recipe,
    generated,
)
from workshop import Workshop

ONE_THREAD = (("OMP_NUM_THREADS", "1"),)
TWO_THREADS = (("OMP_NUM_THREADS", "2"),)


def classes(shop: Workshop) -> Iterator[Row]:
    def seconds(sectors: int) -> float:
        recipe = Recipe(5, extra=f"--period 360 --sectors {sectors}")
        return shop.solve(shop.ours, WIND_DEG, recipe).train.seconds

    for sectors, factor in ((36, 3), (360, 10)):
        name = f"wind-deg `-s 5`: {sectors} classes against 8"
        yield report.within(name, seconds(sectors), seconds(8), factor)


def shared_kernel(shop: Workshop) -> Iterator[Row]:
    data = replace(generated(features=500, classes=8), classes=8)
    columns = datafiles.code_columns(shop.split(data), data.classes)
    apart = sum(shop.solve(shop.ours, data, C_SVC, split).train.seconds for split in columns)
    together = shop.solve(shop.ours, data, Recipe(6)).train.seconds
    yield report.within("500 features: `-s 6` against its four C-SVCs", together, apart, 0.5)


def threads(shop: Workshop) -> Iterator[Row]:
    for data, svm_type in (
        (WIND8, 0),
        (WIND8, 5),
        (LETTER, 0),
        (A9A, 0),
        (FASHION, 0),
        (R8, 0),
        (CADATA, 3),
    ):
        two, one = (
            shop.solve(shop.ours, data, Recipe(svm_type, variables=variables)).train.seconds
            for variables in (TWO_THREADS, ONE_THREAD)
        )
        yield report.faster(f"{data.name} `-s {svm_type}`: two threads against one", two, one, 1.7)


def train_and_count(shop: Workshop, data: Dataset) -> tuple[timing.Usage, int]:
    options = f"-m 100 -c {data.cost} -g {data.gamma}"
    usage = shop.time("svm-train", options, shop.split(data).train, shop.scratch("growth.model"))
    return usage, int(re.findall(r"Total nSV = (\d+)", usage.stdout)[0])


def rows(shop: Workshop) -> Iterator[Row]:
    (large, many), (small, few) = (
        train_and_count(shop, generated(rows=count, classes=2)) for count in (200_000, 20_000)
    )
    name = "200,000 rows against 20,000"
    yield report.within(f"{name}: time", large.seconds, small.seconds, round(10 * many / few))
    found, grown = (
        f"{large.peak_mb:.0f} MB against {small.peak_mb:.0f}",
        large.peak_mb / small.peak_mb,
    )
    yield report.finding(f"{name}: memory", found, "≤ 10x", grown <= 10)


def streams(shop: Workshop) -> Iterator[Row]:
    data = generated(rows=200_000, classes=2)
    few, model = shop.split(data).train, shop.scratch("growth.model")
    many = datafiles.write_rows(shop.scratch("many"), [few.read_text()] * 10)
    shop.time("svm-train", "-q", datafiles.first_rows(few, 1000), model, repeats=1)
    commands: dict[str, shell.Command] = {"svm-predict": [model, "/dev/null"], "svm-scale": []}
    for program, rest in commands.items():
        large, small = (
            timing.measure_once([shop.ours.folder / program, rows, *rest], Path("/dev/null"))
            for rows in (many, few)
        )
        found = f"{large.seconds:.1f} s and {large.peak_mb:.0f} MB against {small.peak_mb:.0f}"
        name, met = (
            f"{program}: 2,000,000 rows against 200,000",
            large.peak_mb <= 1.2 * small.peak_mb,
        )
        yield report.finding(name, found, "≤ 1.2x the memory", met)
    many.unlink()


def crowding(shop: Workshop) -> Iterator[Row]:
    for data, svm_type in ((WIND8, 5), (A9A, 0)):
        options = f"-q -s {svm_type} -c {data.cost} -g {data.gamma}".split()
        command = shlex.join(
            map(
                str, [shop.ours.folder / "svm-train", *options, shop.split(data).train, "/dev/null"]
            )
        )
        both, alone = (
            timing.measure(["sh", "-c", script], None, shop.ours.repeats).seconds
            for script in (f"{command} & {command}; wait", command)
        )
        yield report.within(
            f"{data.name} `-s {svm_type}`: two jobs at once against one", both, alone, 2
        )


def peak(shop: Workshop) -> Iterator[Row]:
    best, *rates = map(float, shell.run([shop.ours.folder / "build/release/kernel-peak"]).split())
    for name, rate in zip(("updating f", "forming a block"), rates, strict=True):
        found = f"{rate / best:.0%}: {rate:.0f} of {best:.0f} GFLOP/s"
        yield report.finding(
            f"784 features: {name}", found, "≥ 70% of the peak", rate >= 0.7 * best
        )


def growth(shop: Workshop) -> Iterator[Table]:
    parts: list[Callable[[Workshop], Iterator[Row]]] = [
        classes,
        shared_kernel,
        threads,
        crowding,
        rows,
        streams,
        peak,
    ]
    found = [row for part in parts if shop.wants(part.__name__) for row in part(shop)]
    yield Table("Classes, threads, rows and the processor's peak", FINDING_HEADS, found)
