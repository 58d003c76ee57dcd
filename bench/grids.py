"""svm-grid against LIBSVM's grid script with one worker, and the hard corner."""

import math
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import agreement
import datafiles
import report
from contest import check_rows
from report import FINDING_HEADS, Row, Table
from solvers import logged
from tasks import HEART, WIND8
from workshop import Workshop

STOCK_GRID = Path("/usr/bin/svm-grid")  # Debian's copy of grid.py. It runs LIBSVM 3.37 here.
ALLOWED_ROWS = 2
HARD_POINTS = {"-c 2048 -g 0.0078125": -3041672.12, "-c 32768 -g 0.000030517578125": -72334957.46}


def search(
    shop: Workshop, is_stock: bool, options: str, data: Path
) -> tuple[float, dict[str, float]]:
    """The time, and each point's rate, with the best point last."""
    out = shop.scratch("grid.out")
    trainer = shop.libsvm.folder / "svm-train"
    stock = [STOCK_GRID, "-gnuplot null -svmtrain", trainer] if is_stock else []
    usage = shop.time(
        sys.executable if is_stock else "svm-grid", *stock, options, "-out", out, data
    )
    rates = {name: float(rate) for name, rate in re.findall(r"(.*) rate=(\S+)", out.read_text())}
    best = usage.stdout.split()[-3:-1]
    name = "log2c={:.0f} log2g={:.0f}".format(*(math.log2(float(value)) for value in best))
    rates[name] = rates.pop(name)
    return usage.seconds, rates


def compare_rates(shop: Workshop, name: str, svm_type: int, data: Path) -> Iterator[Row]:
    options, count = f"-s {svm_type} -e 1e-6", len(data.read_text().splitlines())
    ours, stock = (search(shop, is_stock, options, data)[1] for is_stock in (False, True))
    apart = [round(abs(ours[point] - stock[point]) * count / 100) for point in ours]
    loss = round((max(stock.values()) - stock[list(ours)[-1]]) * count / 100)
    far = sum(rows > ALLOWED_ROWS for rows in apart)
    found = f"at most {max(apart)} rows apart" + f"; {far} points over 2" * (far > 0)
    yield report.finding(f"{name} `{options}`: rates", found, "2 rows", far == 0)
    subject = f"{name} `{options}`: LIBSVM's rate at our best"
    yield report.finding(subject, f"{loss} rows below its best", "2 rows", loss <= ALLOWED_ROWS)


def hard_corner(shop: Workshop, data: Path) -> Iterator[Row]:
    trainer = shop.libsvm.folder / "svm-train"
    stock = shop.time(trainer, "-q -v 5 -c 32768 -g 0.0078125", data).seconds
    for point, expected in HARD_POINTS.items():
        usage = shop.time("svm-train", "-s 5", point, data, shop.scratch("hard.model"))
        check = agreement.compare_objectives(
            "the reference", logged("obj", usage.stdout), [expected]
        )
        yield report.faster(
            f"`-s 5 {point}` against LIBSVM's hardest `-v 5`", usage.seconds, stock, 1
        )
        yield from check_rows(f"`-s 5 {point}`", [check])


def two_ranks(shop: Workshop, data: Path) -> Row:
    program = shop.ours.folder / "build/release/svm-grid-mpi"
    launcher = shutil.which("mpirun") or "mpirun"
    two, one = (
        shop.time(
            launcher, f"--allow-run-as-root -n {ranks}", program, "-s 5 --threads 1 -out null", data
        )
        for ranks in (2, 1)
    )
    return report.faster("`-s 5`, 3,000 rows: two ranks against one", two.seconds, one.seconds, 1.7)


def grid_rows(shop: Workshop) -> Iterator[Row]:
    heart = shop.split(HEART).train
    small, large = (datafiles.first_rows(shop.split(WIND8).train, rows) for rows in (1000, 3000))
    stock = {}
    for name, data in {
        "heart_scale": heart,
        "wind8, 1,000 rows": small,
        "wind8, 3,000 rows": large,
    }.items():
        stock[data] = search(shop, True, "", data)[0]
        yield report.faster(name, search(shop, False, "", data)[0], stock[data], 20)
    circular = search(shop, False, "-s 5", small)[0]
    yield report.faster("`-s 5`, 1,000 rows, against its `-s 0`", circular, stock[small], 3)
    yield two_ranks(shop, large)
    yield from hard_corner(shop, small)
    yield from compare_rates(shop, "wind8, 1,000 rows", 0, small)
    for svm_type in (0, 1, 2):
        yield from compare_rates(shop, "heart_scale", svm_type, heart)


def grids(shop: Workshop) -> Iterator[Table]:
    yield Table("The default grid against LIBSVM's grid.py", FINDING_HEADS, list(grid_rows(shop)))
