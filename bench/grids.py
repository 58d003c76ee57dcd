"""svm-grid against LIBSVM's grid script with one worker, and the hard corner."""

import math
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import agreement
import report
from bench import Bench
from report import Row, Suite, each
from solvers import logged
from tasks import HEART, WIND8, Dataset

STOCK_GRID = Path("/usr/bin/svm-grid")  # Debian's copy of grid.py. It runs LIBSVM 3.37 here.
ALLOWED_ROWS = 2
SMALL, MEDIUM = (replace(WIND8, first_rows=rows) for rows in (1000, 3000))
SEARCHED = {"heart_scale": HEART, "wind8-1000": SMALL, "wind8-3000": MEDIUM}
RATED = {
    "wind8-1000-rates": (SMALL, 0),
    **{f"heart_scale-s{s}-rates": (HEART, s) for s in range(3)},
}
HARD_POINTS = {"-c 2048 -g 0.0078125": -3041672.12, "-c 32768 -g 0.000030517578125": -72334957.46}


def search(
    bench: Bench, is_stock: bool, options: str, data: Path
) -> tuple[float, dict[str, float]]:
    """The time, and each point's rate, with the best point last."""
    out = bench.scratch("grid.out")
    trainer = bench.libsvm.folder / "svm-train"
    stock = [STOCK_GRID, "-gnuplot null -svmtrain", trainer] if is_stock else []
    usage = bench.time(
        sys.executable if is_stock else "svm-grid", *stock, options, "-out", out, data
    )
    rates = {name: float(rate) for name, rate in re.findall(r"(.*) rate=(\S+)", out.read_text())}
    best = usage.stdout.split()[-3:-1]
    name = "log2c={:.0f} log2g={:.0f}".format(*(math.log2(float(value)) for value in best))
    rates[name] = rates.pop(name)
    return usage.seconds, rates


def compare_rates(name: str, case: tuple[Dataset, int], bench: Bench) -> Iterator[Row]:
    data, svm_type = bench.split(case[0]).train, case[1]
    options, count = f"-s {svm_type} -e 1e-6", len(data.read_text().splitlines())
    ours, stock = (search(bench, is_stock, options, data)[1] for is_stock in (False, True))
    apart = [round(abs(ours[point] - stock[point]) * count / 100) for point in ours]
    loss = round((max(stock.values()) - stock[list(ours)[-1]]) * count / 100)
    far = sum(rows > ALLOWED_ROWS for rows in apart)
    found = f"at most {max(apart)} rows apart" + f"; {far} points over 2" * (far > 0)
    yield report.finding(f"{name} `{options}`: rates", found, "2 rows", far == 0)
    subject = f"{name} `{options}`: LIBSVM's rate at our best"
    yield report.finding(subject, f"{loss} rows below its best", "2 rows", loss <= ALLOWED_ROWS)


def hard_corner(bench: Bench) -> Iterator[Row]:
    trainer, data = bench.libsvm.folder / "svm-train", bench.split(SMALL).train
    stock = bench.time(trainer, "-q -v 5 -c 32768 -g 0.0078125", data).seconds
    for point, expected in HARD_POINTS.items():
        usage = bench.time("svm-train", "-s 5", point, data, bench.scratch("hard.model"))
        check = agreement.compare_objectives(
            "the reference", logged("obj", usage.stdout), [expected]
        )
        yield report.faster(
            f"`-s 5 {point}` against LIBSVM's hardest `-v 5`", usage.seconds, stock, 1
        )
        yield report.about(f"`-s 5 {point}`", check)


def two_ranks(bench: Bench) -> Iterator[Row]:
    data = bench.split(MEDIUM).train
    program = bench.ours.folder / "build/release/svm-grid-mpi"
    launcher = shutil.which("mpirun") or "mpirun"
    two, one = (
        bench.time(
            launcher, f"--allow-run-as-root -n {ranks}", program, "-s 5 --threads 1 -out null", data
        )
        for ranks in (2, 1)
    )
    yield report.faster("`-s 5`, 3,000 rows: two ranks against one", two.seconds, one.seconds, 1.7)


def against_script(name: str, data: Dataset, bench: Bench) -> Iterator[Row]:
    path = bench.split(data).train
    stock = search(bench, True, "", path)[0]
    yield report.faster(name, search(bench, False, "", path)[0], stock, 20)
    alone = search(bench, False, "--threads 1", path)[0]
    yield report.faster(f"{name}: on one thread, as the script is", alone, stock, 1)
    if data == SMALL:
        circular = search(bench, False, "-s 5", path)[0]
        yield report.faster(f"{name}: `-s 5` against its `-s 0`", circular, stock, 3)


GRIDS = Suite(
    "The default grid against LIBSVM's grid.py",
    each(against_script, SEARCHED)
    | each(compare_rates, RATED)
    | {"hard-corner": hard_corner, "two-ranks": two_ranks},
    ["heart_scale", "wind8-1000"],
)
