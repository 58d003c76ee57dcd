"""Timing svm-scale, and svm_predict called one row at a time."""

import filecmp
import os
from collections.abc import Iterator
from pathlib import Path

import agreement
import report
import shell
import timing
from contest import check_rows
from errors import BenchError
from report import FINDING_HEADS, Row, Table
from solvers import Programs
from tasks import C_SVC, ERRANDS, SINGLE_ROWS, Errand, Job
from workshop import Workshop

LIBRARY = "libsvm.so.4"


def time_scale(programs: Programs, errand: Errand, data: Path) -> tuple[float, Path]:
    shell.progress(f"{programs.name}: scaling {data.stem}")
    scaled = programs.outputs / f"{data.stem}.scaled"
    command: shell.Command = [programs.folder / "svm-scale", data]
    repeats = programs.repeats * errand.data.repeat_factor
    return timing.measure(command, scaled, repeats, redirect=True).seconds, scaled


def scale(shop: Workshop, errand: Errand) -> list[Row]:
    (ours, found), (libsvm, expected) = (
        time_scale(each, errand, shop.split(errand.data).train) for each in (shop.ours, shop.libsvm)
    )
    same = filecmp.cmp(found, expected, shallow=False)
    return [
        report.faster(errand.name, ours, libsvm, errand.target.factor),
        report.finding(f"{errand.name}: output", "equal" if same else "different", "equal", same),
    ]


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


def time_rows(
    timer: Path, programs: Programs, model: Path, data: Path
) -> tuple[float, list[float]]:
    shell.progress(f"{programs.name}: svm_predict on rows of {data.stem}")
    command: shell.Command = [timer, find_library(programs), model, data, str(SINGLE_ROWS)]

    def trial() -> list[float]:
        return list(map(float, shell.run(command).split()))

    *labels, first = trial()
    return timing.best_of(programs.repeats, first, lambda: trial()[-1]), labels


def predict_rows(shop: Workshop, errand: Errand) -> list[Row]:
    timer, test = build_row_timer(shop.ours.outputs), shop.split(errand.data).test
    model = shop.solve(shop.libsvm, errand.data, C_SVC).model
    assert model is not None
    (ours, found), (libsvm, expected) = (
        time_rows(timer, each, model, test) for each in (shop.ours, shop.libsvm)
    )
    check = agreement.compare_labels("labels equal to LIBSVM's", found, expected, 1)
    return [
        report.faster(errand.name, ours, libsvm, errand.target.factor),
        *check_rows(errand.name, [check]),
    ]


def errands(shop: Workshop) -> Iterator[Table]:
    jobs = {Job.SCALE: scale, Job.ROWS: predict_rows}
    wanted = (errand for errand in ERRANDS.values() if shop.wants(errand.name))
    rows = [row for errand in wanted for row in jobs[errand.job](shop, errand)]
    yield Table("svm-scale, and svm_predict a row at a time, against LIBSVM", FINDING_HEADS, rows)
