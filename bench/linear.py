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

TOLERANCES = (1, 0.3, 0.1, 0.03, 0.01, 0.001)
SETS = {
    "20 features": generated(rows=200_000, classes=2),
    "200 features": generated(rows=200_000, classes=2, features=200),
    "20,000 sparse features": generated(rows=200_000, classes=2, features=20_000, nonzeros=40),
}


def primal(shop: Workshop, data: Dataset, model: Path) -> float:
    script = Path(__file__).with_name("primal_value.py")
    files = shop.split(data).train, model
    return float(shell.run([peers.install_python(shop.work), script, str(data.cost), *files]))


def against_liblinear(shop: Workshop, name: str, data: Dataset) -> Iterator[Row]:
    """We stop at the loosest tolerance that does as well as LIBLINEAR's default."""
    train, model = shop.split(data).train, shop.scratch("linear.model")
    program = shutil.which("liblinear-train") or "liblinear-train"
    peer = shop.time(program, f"-q -s 3 -B 1 -c {data.cost}", train, model).seconds
    goal = primal(shop, data, model)
    for tolerance in TOLERANCES:
        ours = shop.time(
            "svm-train", f"-q -t 0 -c {data.cost} -e {tolerance}", train, model
        ).seconds
        if (reached := primal(shop, data, model)) <= goal:
            break
    yield report.within(f"{name}: `-e {tolerance}` against LIBLINEAR", ours, peer, 2)
    yield report.finding(
        f"{name}: primal value", f"{reached:.2f}", f"≤ {goal:.2f}", reached <= goal
    )
    usual = shop.time("svm-train", f"-q -t 0 -c {data.cost}", train, model).seconds
    found = f"{report.seconds(usual)} s, primal value {primal(shop, data, model):.2f}"
    yield Row([f"{name}: the default `-e`", found, report.BLANK], {})


def linear(shop: Workshop) -> Iterator[Table]:
    wanted = {name: data for name, data in SETS.items() if shop.wants(name)}
    rows = [row for name, data in wanted.items() for row in against_liblinear(shop, name, data)]
    yield Table("The linear kernel on 200,000 rows", FINDING_HEADS, rows)
