"""Timing svm-scale, and svm_predict called one row at a time."""

import filecmp
import os
from collections.abc import Iterator
from pathlib import Path

import agreement
import report
import shell
import timing
from bench import Bench
from errors import BenchError
from report import Row, Suite, each
from solvers import Programs
from tasks import A9A, C_SVC, FASHION, HEART, WIND8, Dataset

SINGLE_ROWS = 2000
SCALED = {"fashion10k-scale": FASHION, "heart_scale-scale": HEART}
PREDICTED = {"wind8-rows": WIND8, "a9a-rows": A9A}
LIBRARY = "libsvm.so.4"


def time_scale(bench: Bench, programs: Programs, data: Dataset) -> tuple[float, Path]:
    shell.progress(f"{programs.name}: scaling {data.name}")
    scaled = programs.outputs / f"{data.name}.scaled"
    command: shell.Command = [programs.folder / "svm-scale", bench.split(data).train]
    usage = timing.measure(command, scaled, data.runs(programs.repeats), redirect=True)
    return usage.seconds, scaled


def scale(name: str, data: Dataset, bench: Bench) -> Iterator[Row]:
    (ours, found), (libsvm, expected) = (
        time_scale(bench, programs, data) for programs in (bench.ours, bench.libsvm)
    )
    same = filecmp.cmp(found, expected, shallow=False)
    yield report.faster(name, ours, libsvm, 1 if data == HEART else 5)
    yield report.finding(f"{name}: output", "equal" if same else "different", "equal", same)


def find_library(programs: Programs) -> Path:
    """Beside the programs, where a build leaves it, or where it is installed with them."""
    for folder in (programs.folder, programs.folder.parent / "lib"):
        if (folder / LIBRARY).is_file():
            return folder / LIBRARY
    raise BenchError(f"there is no {LIBRARY} for {programs.name} in {programs.folder} or ../lib")


def build_row_timer(folder: Path) -> Path:
    source, program = Path(__file__).resolve().with_name("predict_rows.c"), folder / "predict_rows"
    compiler = os.environ.get("CC", "cc").split()
    shell.run([*compiler, "-O2", "-I", source.parent.parent, source, "-ldl", "-o", program])
    return program


def time_rows(bench: Bench, programs: Programs, data: Dataset) -> tuple[float, list[float]]:
    """The seconds in svm_predict, and its labels. Every library gets the same model."""
    shell.progress(f"{programs.name}: svm_predict on rows of {data.name}")
    model = bench.solve(bench.ours, data, C_SVC).model
    assert model is not None
    timer, test = build_row_timer(bench.ours.outputs), bench.split(data).test
    command: shell.Command = [timer, find_library(programs), model, test, str(SINGLE_ROWS)]
    trials = [list(map(float, shell.run(command).split())) for _ in range(programs.repeats)]
    return min(trial[-1] for trial in trials), trials[0][:-1]


def predict_rows(name: str, data: Dataset, bench: Bench) -> Iterator[Row]:
    (ours, found), (libsvm, expected) = (
        time_rows(bench, programs, data) for programs in (bench.ours, bench.libsvm)
    )
    yield report.faster(name, ours, libsvm, 3)
    yield agreement.compare_labels(f"{name}: labels equal to LIBSVM's", found, expected, 1)


UTILITIES = Suite(
    "svm-scale, and svm_predict a row at a time, against LIBSVM",
    each(scale, SCALED) | each(predict_rows, PREDICTED),
    ["wind8-rows"],
)
