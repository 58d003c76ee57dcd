"""The linear kernel against LIBLINEAR's `-s 3 -B 1`, by the primal value of a C-SVC."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import peers
import report
import shell
from report import FINDING_HEADS, Row, Table
from tasks import Dataset, generated
from workshop import Workshop

TOLERANCES = (0.1, 0.03, 0.001)
SETS = {
    "20 features": generated(rows=200_000, classes=2),
    "100 features": generated(rows=200_000, classes=2, features=100),
    "20,000 sparse features": generated(rows=200_000, classes=2, features=20_000, nonzeros=40),
}


def primal_values(shop: Workshop, data: Dataset, models: list[Path]) -> list[float]:
    command = [peers.install_python(shop.work), Path(__file__).with_name("primal_value.py")]
    printed = shell.run([*command, str(data.cost), shop.split(data).train, *models])
    return list(map(float, printed.split()))


def against_liblinear(shop: Workshop, name: str, data: Dataset) -> Iterator[Row]:
    """What counts is the loosest of our tolerances that does as well as LIBLINEAR's default."""
    train = shop.split(data).train
    theirs, *models = (shop.scratch(f"linear{each}.model") for each in ("", *TOLERANCES))
    program = shutil.which("liblinear-train") or "liblinear-train"
    peer = shop.time(program, f"-q -s 3 -B 1 -c {data.cost}", train, theirs).seconds
    times = [
        shop.time("svm-train", f"-q -t 0 -c {data.cost} -e {tolerance}", train, model).seconds
        for tolerance, model in zip(TOLERANCES, models, strict=True)
    ]
    goal, *reached = primal_values(shop, data, [theirs, *models])
    at = next((at for at, value in enumerate(reached) if value <= goal), -1)
    yield report.within(f"{name}: `-e {TOLERANCES[at]}` against LIBLINEAR", times[at], peer, 2)
    found, met = f"{reached[at]:.2f}", reached[at] <= goal
    yield report.finding(f"{name}: primal value", found, f"≤ {goal:.2f}", met)
    found = f"{report.seconds(times[-1])} s, primal value {reached[-1]:.2f}"
    yield Row([f"{name}: the default `-e`", found, report.BLANK], {})


def linear(shop: Workshop) -> Iterator[Table]:
    wanted = {name: data for name, data in SETS.items() if shop.wants(name)}
    rows = [row for name, data in wanted.items() for row in against_liblinear(shop, name, data)]
    yield Table("The linear kernel on 200,000 rows", FINDING_HEADS, rows)
