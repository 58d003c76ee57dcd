"""The Python package against oneDAL and scikit-learn, on arrays in memory."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import peers
import report
import shell
from report import FINDING_HEADS, Row, Table
from tasks import A9A, CADATA, FASHION, FLIGHTS, LETTER, R8, SHUTTLE, WIND8, Dataset, generated
from workshop import Workshop

# These would override the BLAS kernels that oneDAL's process picks for itself.
BLAS_OVERRIDES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
LARGE_SETS = (WIND8, LETTER, A9A, FASHION, R8, CADATA, SHUTTLE, FLIGHTS)
DTYPES = ("float32", "float64")
SPEEDUP, MEAN_SPEEDUP, MOST_OVERHEAD = 2, 4, 0.1
HEADS = [
    *("set", "fit, s", "oneDAL", "ratio", "obj and score", "oneDAL's"),
    *("predict float32, s", "oneDAL", "ratio", "float64, s", "oneDAL", "ratio", "Python's share"),
]


@dataclass(frozen=True)
class Run:
    fit: tuple[float, float]  # Seconds in all, and within csvm.h.
    predict: tuple[float, float]
    quality: str


def run(shop: Workshop, library: str, data: Dataset, arrays: str, dtype: str) -> Run:
    shell.progress(f"{library}: {data.name}, {arrays} {dtype}")
    split, repeats = shop.split(data), shop.ours.repeats * data.repeat_factor
    form = [library, "SVR" if data == CADATA else "SVC", arrays, dtype]
    settings = map(str, (data.cost, data.gamma, repeats, split.train, split.test))
    env = {name: value for name, value in os.environ.items() if name not in BLAS_OVERRIDES}
    env["PYTHONPATH"] = str(shop.ours.folder / "python")
    script = Path(__file__).with_name("time_arrays.py")
    stdout = shell.run([peers.install_python(shop.work), script, *form, *settings], env=env)
    return Run(**json.loads(stdout.splitlines()[-1]))


def best_runs(shop: Workshop, library: str, data: Dataset) -> tuple[Run, dict[str, Run]]:
    """The best fit of any form, and the best prediction in each precision."""
    runs = {
        dtype: [run(shop, library, data, form, dtype) for form in data.arrays] for dtype in DTYPES
    }
    fit = min((each for forms in runs.values() for each in forms), key=lambda each: each.fit)
    return fit, {dtype: min(runs[dtype], key=lambda each: each.predict) for dtype in DTYPES}


def set_row(shop: Workshop, data: Dataset) -> Row:
    (ours, predictions), (peer, theirs) = (
        best_runs(shop, name, data) for name in ("circsvm", "oneDAL")
    )
    cells = [data.name, *report.race(ours.fit[0], peer.fit[0]), ours.quality, peer.quality]
    speedups = {"fit": peer.fit[0] / ours.fit[0]}
    for dtype in DTYPES:
        cells += report.race(predictions[dtype].predict[0], theirs[dtype].predict[0])
        speedups[f"predict {dtype}"] = theirs[dtype].predict[0] / predictions[dtype].predict[0]
    calls = [ours.fit, *(each.predict for each in predictions.values())]
    overhead = max(whole / native - 1 for whole, native in calls)
    targets = {name: speedup >= SPEEDUP for name, speedup in speedups.items()}
    return Row(
        [*cells, f"{overhead:.0%}"], {**targets, "share": overhead <= MOST_OVERHEAD}, speedups
    )


def small_rows(shop: Workshop) -> Iterator[Row]:
    data = generated(rows=200)
    ours, peer = (run(shop, name, data, "dense", "float64") for name in ("circsvm", "scikit-learn"))
    yield report.faster("200 rows: fit against scikit-learn", ours.fit[0], peer.fit[0], 1)
    yield report.faster(
        "200 rows: predict against scikit-learn", ours.predict[0], peer.predict[0], 1
    )


def arrays(shop: Workshop) -> Iterator[Table]:
    rows = [set_row(shop, data) for data in LARGE_SETS if shop.wants(data.name)]
    yield Table("Python against oneDAL", HEADS, rows)
    fits = [row.speedups["fit"] for row in rows]
    means = [report.mean_speedup("fit against oneDAL", fits, MEAN_SPEEDUP)] if fits else []
    yield Table("Python: the mean, and small inputs", FINDING_HEADS, [*means, *small_rows(shop)])
