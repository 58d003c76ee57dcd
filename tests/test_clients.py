"""Programs written for LIBSVM work unchanged on our library and our svm-train."""

import re
import sys
from pathlib import Path

import numpy as np
import programs
import pytest
from agreement import SAME_MODEL, SAME_OPTIMUM, assert_close, assert_same_text
from binding import LIBC
from problems import C_SVC, ONE_CLASS, TIGHT, Case, ring
from programs import DEBIAN, ROOT, compile_client, quoted, run

GRID_RANGES = "-log2c -1,5,3 -log2g 0,-4,-2"


def test_binding_loads_our_library(stock, ours):
    assert Path(ours.c._name).resolve() == ROOT / "libsvm.so.4"
    assert hasattr(ours.c, "csvm_train")
    assert not hasattr(stock.c, "csvm_train")


def use_svmutil(svmutil, options, calibrate):
    """The binding's usual round, on the files `train` and `test`."""
    LIBC.srand(1)
    labels, rows = svmutil.svm_read_problem("train")
    score = svmutil.svm_train(labels, rows, f"{options} -q -v 4")
    svmutil.svm_save_model("model", svmutil.svm_train(labels, rows, f"{options} -q -b {calibrate}"))
    model, test = svmutil.svm_load_model("model"), svmutil.svm_read_problem("test")
    results = [svmutil.svm_predict(*test, model, f"-q -b {b}") for b in (0, calibrate)]
    return np.concatenate([[score], *(np.ravel(part) for result in results for part in result)])


@pytest.mark.parametrize("svm_type", range(5))
def test_binding_gives_the_same_on_either_library(svm_type, stock, ours):
    # With more classes, the binding gives nu-SVC too small a buffer, whichever the library.
    case = Case(svm_type, classes=4 if svm_type == C_SVC else 2)
    for name, problem in zip(("train", "test"), case.problems(), strict=True):
        problem.write(name)
    calibrate = int(svm_type != ONE_CLASS)  # One-class probabilities differ between solvers.
    found, expected = (use_svmutil(each.svmutil, case.options, calibrate) for each in (ours, stock))
    assert_close(found, expected, SAME_OPTIMUM)


@pytest.mark.parametrize("svm_type", [5, 6, 7, 8])
@pytest.mark.parametrize("classes", [3, 8])
def test_binding_predicts_with_our_new_types(svm_type, classes, ours):
    problem = ring(classes=classes)
    programs.train(f"-s {svm_type}", problem)
    expected = np.loadtxt(programs.predict("--values", problem)[1].splitlines()[1:])
    model = ours.load()
    labels, scores, values = ours.svmutil.svm_predict(problem.labels, problem.rows(), model, "-q")
    assert model.get_svm_type() == svm_type
    assert sorted(model.get_labels()) == list(range(1, classes + 1))
    assert scores[0] > 70
    assert_close(np.column_stack([labels, values])[:, : expected.shape[1]], expected, SAME_MODEL)


def run_grid(folder, options):
    """What LIBSVM's grid script prints and writes, for the file `train`."""
    trainer = f"-svmtrain {quoted(folder / 'svm-train')} -gnuplot null"
    arguments = f"{DEBIAN / 'svm-grid'} {GRID_RANGES} {trainer} {options} train"
    return run(sys.executable, arguments).stdout, Path("train.out").read_text()


@pytest.mark.parametrize("options", ["", "-v 3 -w1 2"])
def test_grid_script_gives_the_same_with_either_trainer(options):
    Case(C_SVC).problems()[0].write("train")
    assert run_grid(ROOT, f"{TIGHT} {options}") == run_grid(DEBIAN, f"{TIGHT} {options}")


def test_grid_script_tunes_the_circular_svm():
    ring().write("train")
    log, points = run_grid(ROOT, "-s 5")
    rates = [float(rate) for rate in re.findall(r"rate=(\S+)", points)]
    cost, gamma, best = log.splitlines()[-1].split()
    assert len(rates) == 9
    assert float(best) == max(rates) > 70
    scores = programs.train(f"-s 5 -c {cost} -g {gamma} -v 5 -q", ring())
    assert scores.startswith(f"Cross Validation Accuracy = {float(best):g}%\n")


def run_c_client(library):
    """The version of the library that ran, and the rest of the output."""
    client = compile_client("libsvm_client.c", f"-I/usr/include/libsvm {library}")
    return run(client).stdout.split("\n", 1)


def test_c_program_built_with_libsvms_header():
    version, found = run_c_client(f"{quoted(ROOT / 'libsvm.so.4')} -Wl,-rpath,{quoted(ROOT)}")
    stock_version, expected = run_c_client("-l:libsvm.so.3")
    assert (version, stock_version) == ("version 337", "version 324")
    assert_same_text(found, expected, SAME_OPTIMUM)


@pytest.mark.parametrize("parent", ["", "trains"])
def test_a_child_trains_after_its_parent_used_openmp(parent):
    flags = f"-fopenmp -I{quoted(ROOT)} {quoted(ROOT / 'libsvm.a')} -lm"
    client = compile_client("openmp_host.c", flags)
    assert run(client, parent).stdout == "the child's status is 0\n"
