"""Our svm-scale writes the same bytes as LIBSVM's."""

from pathlib import Path

import numpy as np
import pytest
from programs import DEBIAN, ROOT, run

# Debian's 3.24 rounds the limits to single precision and 3.37 does not, so these are exact in both.
LIMITS = ["", "-l 0", "-u 3", "-l 0.125 -u 0.75", "-l -5 -u 0", "-y 0 1", "-l 0 -y -0.375 1e6"]


def write_rows(name, values, written):
    """Column 0 is the label. Of the others, only the entries marked as written appear."""
    with open(name, "w") as file:
        for row, marks in zip(values.tolist(), written, strict=True):
            pairs = (f"{i}:{row[i]!r}" for i in np.flatnonzero(marks) if i)
            print(f"{row[0]:+}", *pairs, file=file)


def dense(random, shape):
    """All seventeen digits, at magnitudes on both sides of where %g turns to exponents."""
    return random.normal(1, 2, shape) * np.logspace(-9, 9, shape[1]), np.ones(shape, bool)


def sparse(random, shape):
    """Positive and negative columns, whose absent zeros set one end of the range; empty rows."""
    values = random.exponential(3, shape).round(3) * random.choice([-1, 1], shape[1])
    return values, random.random(shape) < 0.1


def explicit_zeros(random, shape):
    """Small integers, so that many are scaled to exactly 0 or a limit."""
    return random.integers(-2, 3, shape), random.random(shape) < 0.7


def constant_features(random, shape):
    values, written = random.random(shape), np.ones(shape, bool)
    values[:, [1, 4, 5, -1]] = 7, 0, 2.5, -1
    written[:, 3] = False
    written[::2, 5] = False
    return values, written


def rounding_ties(random, shape):
    """Scaled to [0, 1], many of these end in a 5 just after the six digits that are printed."""
    values = random.integers(0, 2_000_000, shape)
    values[0], values[1] = 0, 2_000_000
    return values, np.ones(shape, bool)


KINDS = [dense, sparse, explicit_zeros, constant_features, rounding_ties]


def write_data(name, kind, rows, features):
    write_rows(name, *kind(np.random.default_rng(rows), (rows, features + 1)))


def scale(folder, arguments, **settings):
    return run(folder / "svm-scale", arguments, **settings).stdout.splitlines(keepends=True)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("limits", LIMITS)
def test_output_and_range_file(kind, limits):
    write_data("data", kind, 200, 14)
    expected = scale(DEBIAN, f"{limits} -s theirs data")
    assert len(expected) == 200
    assert scale(ROOT, f"{limits} -s ours data") == expected
    assert Path("ours").read_bytes() == Path("theirs").read_bytes()
    assert scale(ROOT, f"{limits} data") == expected


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("saved", ["", "-l 0 -u 2", "-y -1 1"])
@pytest.mark.parametrize("given", ["", "-l -7 -u 9"])
@pytest.mark.parametrize("features", [9, 14, 20], ids=["fewer", "same", "unseen"])
def test_restored_ranges(kind, saved, given, features):
    write_data("train", kind, 30, 14)
    write_data("test", kind, 100, features)
    scale(DEBIAN, f"{saved} -s ranges train")
    arguments = f"{given} -r ranges test"
    assert scale(ROOT, arguments) == scale(DEBIAN, arguments)


@pytest.mark.parametrize("saved", ["", "-y -1 1"])
def test_label_limits_with_restored_ranges(saved):
    write_data("data", dense, 50, 8)
    scale(DEBIAN, f"{saved} -s ranges data")
    assert scale(ROOT, "-y 2 3 -r ranges data") == scale(DEBIAN, "-y 2 3 -r ranges data")


@pytest.mark.parametrize("kind", [dense, sparse])
def test_many_rows_from_a_file_or_a_pipe(kind):
    write_data("data", kind, 6000, 40)
    expected = scale(DEBIAN, "data")
    assert scale(ROOT, "data") == expected
    assert scale(ROOT, "/dev/stdin", input=Path("data").read_text()) == expected


@pytest.mark.parametrize("limits", ["", "-l 0"])
def test_advice_on_lost_sparsity_comes_when_libsvms_does(limits):
    write_rows("data", np.eye(5) * 2, np.eye(5))
    found, expected = (run(each / "svm-scale", f"{limits} data") for each in (ROOT, DEBIAN))
    assert ("-l 0" in found.stderr) == ("-l 0" in expected.stderr) == (not limits)


def test_limits_keep_double_precision():
    """The expected text is LIBSVM 3.37's."""
    Path("data").write_text("1 1:0 2:3\n2 1:1 2:4\n3.3 1:0.31 2:9\n")
    rows = scale(ROOT, "-l 0.1 -u 0.7 -y -0.3 1e6 -s ranges data")
    assert rows[1:] == ["434782.43913043482 1:0.7 2:0.2 \n", "1000000 1:0.286 2:0.7 \n"]
    assert "x\n0.10000000000000001 0.69999999999999996\n" in Path("ranges").read_text()
