"""Timing svm-scale, and svm_predict called one row at a time."""

import filecmp
import os
from dataclasses import dataclass
from pathlib import Path

import agreement
import shell
import timing
from datafiles import Split
from errors import BenchError
from solvers import Programs
from tasks import SINGLE_ROWS, Errand

LIBRARY = "libsvm.so.4"


@dataclass(frozen=True)
class ErrandOutcome:
    task: Errand
    our_seconds: float
    libsvm_seconds: float
    checks: list[agreement.Check]


def time_scale(programs: Programs, errand: Errand, data: Path) -> tuple[float, Path]:
    shell.progress(f"{programs.name}: scaling {data.stem}")
    scaled = programs.outputs / f"{data.stem}.scaled"
    command: shell.Command = [programs.folder / "svm-scale", data]
    repeats = programs.repeats * errand.data.repeat_factor
    return timing.measure(command, scaled, repeats, redirect=True).seconds, scaled


def scale(errand: Errand, ours: Programs, libsvm: Programs, split: Split) -> ErrandOutcome:
    our_seconds, found = time_scale(ours, errand, split.train)
    libsvm_seconds, expected = time_scale(libsvm, errand, split.train)
    same = filecmp.cmp(found, expected, shallow=False)
    verdict = "identical" if same else "different"
    check = agreement.Check("output against LIBSVM's", verdict, "identical", same)
    return ErrandOutcome(errand, our_seconds, libsvm_seconds, [check])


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


def predict_rows(
    errand: Errand, ours: Programs, libsvm: Programs, split: Split, model: Path
) -> ErrandOutcome:
    timer = build_row_timer(ours.outputs)
    our_seconds, found = time_rows(timer, ours, model, split.test)
    libsvm_seconds, expected = time_rows(timer, libsvm, model, split.test)
    check = agreement.compare_labels("labels equal to LIBSVM's", found, expected, 1)
    return ErrandOutcome(errand, our_seconds, libsvm_seconds, [check])
