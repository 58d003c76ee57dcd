"""Tables, probabilities, arcs and the report."""

import math
import random
from collections.abc import Iterator
from pathlib import Path

import datafiles
import report
from bench import Bench
from datafiles import Split
from report import Row, Suite
from tasks import WIND8

MILLION = 1_000_000
FEATURES = 19
WIND = f"-q -c {WIND8.cost} -g {WIND8.gamma}"


def as_table_line(line: str) -> str:
    label, *pairs = line.split()
    values = dict(pair.split(":") for pair in pairs)
    return ",".join([label, *(values.get(str(i + 1), "0") for i in range(FEATURES))]) + "\n"


def repeated(bench: Bench, name: str, header: str, lines: list[str], count: int) -> Path:
    rows = (lines[row % len(lines)] for row in range(min(count, bench.most_rows)))
    return datafiles.write_rows(bench.scratch(name), [header, *rows])


def reading(bench: Bench) -> Iterator[Row]:
    """A linear model predicts in next to no time, so this times reading and writing."""
    lines = bench.split(WIND8).train.read_text().splitlines(keepends=True)
    header = ",".join(["y", *(f"x{i}" for i in range(FEATURES))]) + "\n"
    cells = list(map(as_table_line, lines))
    model, out, page = (bench.scratch(name) for name in ("reading.model", "out", "report.html"))
    bench.time("svm-train", "-q -s 5 -t 0", repeated(bench, "few", "", lines, 500), model)
    plain = bench.time("svm-predict", repeated(bench, "many", "", lines, MILLION), model, out)
    bench.time(
        "svm-train", "-q -s 5 -t 0 --label y", repeated(bench, "few", header, cells, 500), model
    )
    tenth = bench.time(
        "svm-predict", repeated(bench, "many", header, cells, MILLION // 10), model, out
    )
    many = repeated(bench, "many", header, cells, MILLION)
    whole = bench.time("svm-predict", many, model, out)
    bench.time("svm-predict", "--report", page, many, model, out, repeats=1)
    speed, size = many.stat().st_size / 1e6 / whole.seconds, page.stat().st_size / 1e6
    yield report.finding(
        "predicting a million rows of a table", f"{speed:.0f} MB/s", "≥ 50", speed >= 50
    )
    yield report.within("the same against LIBSVM's format", whole.seconds, plain.seconds, 2)
    yield report.memory("its memory against a tenth of the rows", whole.peak_mb, tenth.peak_mb, 1.2)
    yield report.finding("its report", f"{size:.2f} MB", "< 2 MB", size < 2)


def random_split(bench: Bench) -> Split:
    split = bench.split(WIND8)
    training, test = (
        path.read_text().splitlines(keepends=True) for path in (split.train, split.test)
    )
    lines = random.Random(0).sample(training + test, len(training + test))
    parts = {"random.train": lines[: len(training)], "random.test": lines[len(training) :]}
    return Split(*(datafiles.write_rows(bench.scratch(name), part) for name, part in parts.items()))


def forecast(
    bench: Bench, folder: Path, split: Split, svm_type: int, options: str
) -> list[list[str]]:
    """The header, and then each test row's true label followed by its predictions."""
    model, out = bench.scratch("forecast.model"), bench.scratch("out")
    bench.time(folder / "svm-train", f"{WIND} -s {svm_type} -b 1", split.train, model, repeats=1)
    bench.time(folder / "svm-predict", options, split.test, model, out, repeats=1)
    truth = ["", *(line.split()[0] for line in split.test.read_text().splitlines())]
    lines = out.read_text().splitlines()
    return [[label, *line.split()] for label, line in zip(truth, lines, strict=True)]


def log_loss(bench: Bench, folder: Path, split: Split, svm_type: int) -> float:
    header, *rows = forecast(bench, folder, split, svm_type, "-b 1")
    return -sum(math.log(float(row[header.index(row[0])])) for row in rows) / len(rows)


def arcs(bench: Bench, name: str, split: Split, least: float, most: float) -> Row:
    rows = [
        list(map(int, row)) for row in forecast(bench, bench.ours.folder, split, 5, "--arc 0.9")[1:]
    ]
    size = WIND8.classes
    inside = sum((truth - first) % size <= (last - first) % size for truth, _, first, last in rows)
    width = sum((last - first) % size + 1 for *_, first, last in rows) / len(rows)
    covered = 100 * inside / len(rows)
    found = f"cover {covered:.1f}%, {width:.2f} classes wide"
    return report.finding(
        f"90% arcs, {name}", found, f"{least} to {most}%", least <= covered <= most
    )


def uncertainty(bench: Bench) -> Iterator[Row]:
    shuffled = random_split(bench)
    yield arcs(bench, "random split of wind8", shuffled, 88, 93)
    yield arcs(bench, "its split in time", bench.split(WIND8), 86, 100)
    ours = log_loss(bench, bench.ours.folder, shuffled, 5)
    stock = log_loss(bench, bench.libsvm.folder, shuffled, 0)
    subject, found = "log loss of `-s 5` against LIBSVM's `-s 0`", f"{ours:.3f} against {stock:.3f}"
    yield report.finding(subject, found, "within 0.05", ours <= stock + 0.05)


TABLES = Suite(
    "Tables and uncertainty", {"reading": reading, "uncertainty": uncertainty}, ["uncertainty"]
)
