"""The error of `svm-train --auto`, beside a tuned forest, LightGBM and the default grid."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import datafiles
import peers
import report
import shell
from bench import Bench
from errors import BenchError
from report import Row, Suite, each, figures
from solvers import summary
from tasks import CADATA, LETTER, WIND_DEG, Dataset

MANY_ROWS = 5000
LEAST_COVERAGE, MOST_COVERAGE = 86, 95
ASPECT_ROUNDS, ASPECT_ERROR, ASPECT_MB = 1500, 0.68, 2048
RIDGE_SECTORS, RIDGE_TOLERANCE = 36, 1e-3
HEADS = [
    *("set", "rows", "error", "forest", "LightGBM", "over the better", "CRPS", "forest's"),
    *("90% arcs cover", "processor s", "forest's", "LightGBM's", "threads busy"),
]


@dataclass(frozen=True)
class Directions:
    """What a data set is. Neither side is told more."""

    folds: str  # "blocked" if its rows are in time order, "grouped" or "shuffled".
    period: float = 360
    is_table: bool = True
    is_ring: bool = False  # Its labels are the classes 1 to `period`, not angles.

    def options(self, train: Path) -> str:
        words = [f"--ring 1..{self.period}" if self.is_ring else f"--period {self.period}"]
        words.append("--groups group" if self.folds == "grouped" else f"--folds {self.folds}")
        if self.is_table:
            with train.open() as lines:
                names = next(lines).strip().split(",")
            angles = ",".join(f"{name}:360" for name in names if name.endswith("_deg"))
            words += ["--label target --wrap", f"--angles {angles}" * bool(angles)]
        return " ".join(words)


SETS = {
    "wind-deg": Directions("blocked", is_table=False),
    "beijing-6h": Directions("blocked"),
    "wave-direction": Directions("blocked"),
    "head-direction": Directions("blocked"),
    "protein-psi": Directions("grouped"),
    "bluetooth-bearing": Directions("grouped"),
    "cell-cycle": Directions("grouped"),
    "circadian-mouse": Directions("grouped", period=24),
    "coil20-pose": Directions("shuffled"),
    "reach8": Directions("shuffled", 8, is_table=False, is_ring=True),
    "bci4-a09": Directions("shuffled", 4, is_table=False, is_ring=True),
}


def files_of(bench: Bench, name: str, suffix: str) -> list[Path]:
    parts = (f"{name}.{part}{suffix}" for part in ("train", "test"))
    return [
        datafiles.thin(datafiles.unpack(part, bench.source, bench.work), bench.most_rows)
        for part in parts
    ]


def printed(name: str, log: str) -> float:
    value = summary(name, log)
    if value is None:
        raise BenchError(f"the summary has no line for {name}")
    return value


def is_calibrated(coverage: float) -> bool:
    return LEAST_COVERAGE <= coverage <= MOST_COVERAGE


def run_auto(bench: Bench, name: str, data: Directions, files: list[Path]) -> dict[str, float]:
    """The error and the coverage are worked out from the file of forecasts."""
    model, out = bench.scratch(f"{name}.model"), bench.scratch(f"{name}.forecast")
    train = bench.time("svm-train", "--auto", data.options(files[0]), files[0], model, repeats=1)
    predict = bench.time("svm-predict", "--arc 0.9", files[1], model, out, repeats=1)
    bench.scratch(f"{name}.log").write_text(train.stdout + predict.stdout)
    scores: dict[str, float] = peers.call(
        bench.work, "problems.score_file", out, files[1], data.period
    )
    return scores | {
        "crps": printed("Circular CRPS", predict.stdout) * 360 / data.period,
        "seconds": train.seconds + predict.seconds,
        "processor": train.processor_seconds + predict.processor_seconds,
        "peak_mb": max(train.peak_mb, predict.peak_mb),
    }


def set_row(name: str, ours: dict[str, float], rivals: Any) -> Row:
    forest, boosted, rows = rivals["forest"], rivals["LightGBM"], rivals["rows"]
    ratio = ours["error"] / min(forest["error"], boosted["error"])
    cells = [name, f"{rows:,}", *(f"{side['error']:.2f}" for side in (ours, forest, boosted))]
    cells += [f"{ratio:.3f}", f"{ours['crps']:.2f}", f"{forest['crps']:.2f}"]
    cells += [f"{ours['coverage']:.1f}%"]
    cells += [report.seconds(side["processor"]) for side in (ours, forest, boosted)]
    cells += [f"{ours['processor'] / ours['seconds']:.1f}"]
    targets = {
        "error": ratio < 1 if rows > MANY_ROWS else ratio <= 1.15,
        "arcs": rows <= MANY_ROWS or is_calibrated(ours["coverage"]),
        "time": ours["processor"] <= 3 * forest["processor"],
    }
    times = {"ours": ours["processor"], "forest": forest["processor"]}
    return Row(cells, targets, {"error": ratio, "CRPS": ours["crps"] / forest["crps"], **times})


def against_trees(name: str, data: Directions, bench: Bench) -> Iterator[Row]:
    files = files_of(bench, name, ".csv" * data.is_table)

    def run_rivals() -> Any:
        shell.progress(f"tuning the forest and LightGBM on {name}")
        settings = data.period, data.folds, data.period if data.is_ring else 0
        return peers.call(bench.work, "problems.tune_rivals", files, *settings)

    return bench.compare(
        name, run_rivals, lambda rivals: [set_row(name, run_auto(bench, name, data, files), rivals)]
    )


def overall(rows: Sequence[Row]) -> Iterator[Row]:
    for name, rival, most in (("error", "better rival", 0.95), ("CRPS", "forest", 0.9)):
        mean = statistics.geometric_mean(figures(rows, name))
        subject = f"{name} over the {rival}'s, geometric mean of {len(rows)} sets"
        yield report.finding(subject, f"{mean:.3f}", f"≤ {most}", mean <= most)
    won = sum(ratio < 1 for ratio in figures(rows, "error"))
    yield report.finding("sets won", f"{won} of {len(rows)}", "all but 2", won >= len(rows) - 2)
    ours, forest = (sum(figures(rows, side)) for side in ("ours", "forest"))
    yield report.within("processor time in sum, over the forest's", ours, forest, 0.5)


def aspect(bench: Bench) -> Iterator[Row]:
    files = [bench.scratch(f"aspect.{part}.csv") for part in ("train", "test")]
    for covertype, path in zip(files_of(bench, "covertype", ".csv"), files, strict=True):
        peers.call(bench.work, "problems.write_aspect", covertype, path)

    def run_ours(boosted: Any) -> Iterator[Row]:
        ours = run_auto(bench, "aspect", Directions("shuffled"), files)
        error, goal = ours["error"], min(boosted["error"], ASPECT_ERROR)
        name, found = f"aspect: error against {ASPECT_ROUNDS} rounds of LightGBM", f"{error:.3f}°"
        found += f" against {boosted['error']:.3f}°"
        yield report.finding(name, found, f"less, and < {ASPECT_ERROR}°", error < goal)
        yield report.within("aspect: time", ours["seconds"], boosted["seconds"], 1)
        yield report.memory("aspect: memory", ours["peak_mb"], ASPECT_MB, 1)

    return bench.compare(
        "aspect",
        lambda: peers.call(bench.work, "problems.boost_for", ASPECT_ROUNDS, files),
        run_ours,
    )


def ridge(bench: Bench) -> Iterator[Row]:
    """Our whole command against scikit-learn's fit, always side by side."""
    data = replace(WIND_DEG, first_rows=10_000)
    split, model, out = bench.split(data), bench.scratch("ridge.model"), bench.scratch("out")
    options = f"-q -s 10 --period 360 --sectors {RIDGE_SECTORS} -c {data.cost} -g {data.gamma}"
    ours = bench.time("svm-train", options, split.train, model)
    bench.time("svm-predict", "--values", split.test, model, out, repeats=1)
    settings = data.cost, data.gamma, RIDGE_SECTORS, bench.ours.repeats
    peer, expected = peers.call(
        bench.work, "problems.kernel_ridge", (split.train, split.test), *settings
    )
    yield report.faster("`-s 10` against KernelRidge, 10,000 rows", ours.seconds, peer, 3)
    worst = max(
        abs(float(word) - value)
        for line, values in zip(out.read_text().splitlines()[1:], expected, strict=True)
        for word, value in zip(line.split()[1:], values, strict=True)
    )
    name, target = "its values' greatest difference", f"≤ {RIDGE_TOLERANCE:g}"
    yield report.finding(name, f"{worst:.1e}", target, worst <= RIDGE_TOLERANCE)


def against_grid(name: str, data: Dataset, bench: Bench) -> Iterator[Row]:
    split, model = bench.split(data), bench.scratch(f"{name}.model")
    svm_type, score, sign = (3, "Mean squared error", -1) if data == CADATA else (0, "Accuracy", 1)

    def tune(program: str, *arguments: object) -> tuple[float, float]:
        seconds = bench.time(program, f"-s {svm_type}", *arguments, repeats=1).seconds
        tested = bench.time("svm-predict", split.test, model, bench.scratch("out"), repeats=1)
        return seconds, printed(score, tested.stdout)

    def run_ours(grid: Any) -> Iterator[Row]:
        seconds, found = tune("svm-train", "--auto", split.train, model)
        subject = f"{name}: {score.lower()} of `--auto -s {svm_type}` against the default grid's"
        is_no_worse = sign * found >= sign * grid[1]
        yield report.finding(subject, f"{found:g} against {grid[1]:g}", "no worse", is_no_worse)
        yield report.within(f"{name}: time", seconds, grid[0], 0.1)

    return bench.compare(
        name, lambda: tune("svm-grid", "-out null --model", model, split.train), run_ours
    )


QUALITY = Suite(
    "Mean error in degrees: --auto against a forest and LightGBM",
    each(against_trees, SETS),
    ["wind-deg", "head-direction", "cell-cycle", "reach8"],
    HEADS,
    overall,
)
TUNING = Suite(
    "Least squares, half a million rows, and --auto for LIBSVM's types",
    {"ridge": ridge, "aspect": aspect} | each(against_grid, {"letter": LETTER, "cadata": CADATA}),
    ["ridge"],
)
