"""Measure circsvm's errors and times beside its rivals', and check that the answers agree.

The rivals are installed into the work folder on first use. The report goes to standard output, in
Markdown, a row at a time. The exit status is 1 if a target is missed or a task fails, and 2 if the
benchmark cannot start.
"""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

import arrays
import grids
import growth
import hunt
import large
import linear
import peers
import programs
import quality
import released
import report
import series
import shell
import tables
import timing
import utilities
from bench import Bench
from chart import chart
from errors import BenchError
from peers import CHECKOUT
from report import Row, Suite
from solvers import find_programs

SUITES = {
    "quality": quality.QUALITY,
    "tuning": quality.TUNING,
    "series": series.SERIES,
    "programs": programs.PROGRAMS,
    "options": programs.OPTIONS,
    "agreement": programs.AGREEMENT,
    "sweep": programs.ONE_CHANGE,
    "hunt": hunt.HUNT,
    "arrays": arrays.ARRAYS,
    "python": arrays.PYTHON,
    "large": large.LARGE_PROBLEMS,
    "released": released.NO_SLOWER,
    "utilities": utilities.UTILITIES,
    "grids": grids.GRIDS,
    "growth": growth.GROWTH,
    "linear": linear.LINEAR,
    "tables": tables.TABLES,
}
ALL_ROWS = 1_000_000_000


def folder(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("no folder was given")
    return Path(text).expanduser().resolve()


def existing_folder(text: str) -> Path:
    if not folder(text).is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {text}")
    return folder(text)


def work_folder(text: str) -> Path:
    if folder(text).is_relative_to(CHECKOUT):
        raise argparse.ArgumentTypeError(f"{text} is inside the checkout")
    return folder(text)


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    cache = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data",
        type=existing_folder,
        required=True,
        metavar="DIR",
        help="the data sets, as docs/performance.md lists them, plain or .xz",
    )
    parser.add_argument(
        "--work",
        type=work_folder,
        default=f"{cache}/circsvm-bench",
        metavar="DIR",
        help="for the peers, prepared data and models; outside the checkout (default: %(default)s)",
    )
    parser.add_argument("--suites", nargs="+", choices=SUITES, default=list(SUITES))
    parser.add_argument(
        "--only", nargs="+", metavar="TASK", help="these tasks of the suites; * and ? are wild"
    )
    parser.add_argument("--quick", action="store_true", help="a few tasks of each suite")
    parser.add_argument("--list", action="store_true", help="name the tasks, and run none")
    parser.add_argument(
        "--side",
        choices=("both", "ours", "rivals"),
        default="both",
        help="who runs in quality, tuning and series; ours reuses the rivals' last results",
    )
    parser.add_argument(
        "--repeats",
        type=count,
        default=3,
        metavar="N",
        help="both sides get the best of N runs (default: %(default)s); many times more on the "
        "tiny sets, and one on those that take minutes",
    )
    parser.add_argument(
        "--most-rows",
        type=count,
        default=ALL_ROWS,
        metavar="N",
        help="cut every data set, to try the benchmark itself; the verdicts then mean nothing",
    )
    parser.add_argument(
        "--programs",
        type=existing_folder,
        default=CHECKOUT,
        metavar="DIR",
        help="a built checkout to measure (default: this one)",
    )
    parser.add_argument(
        "--libsvm",
        type=existing_folder,
        metavar="DIR",
        help="where LIBSVM's programs are (default: install them from conda-forge)",
    )
    return parser.parse_args()


def set_up(args: argparse.Namespace) -> Bench:
    work, repeats = args.work, args.repeats
    timing.gnu_time()
    ours = find_programs("circsvm", args.programs, work, repeats)
    libsvm = find_programs("LIBSVM", args.libsvm or peers.install_libsvm(work), work, repeats)
    return Bench(ours, libsvm, args.data, work, args.side, args.most_rows)


def chosen_tasks(args: argparse.Namespace, suite: Suite) -> list[str]:
    names = suite.quick if args.quick else suite.tasks
    return [name for name in names if any(fnmatchcase(name, each) for each in args.only or ["*"])]


def run_tasks(bench: Bench, suite: Suite, names: Sequence[str]) -> Iterator[Row]:
    for name in names:
        try:
            yield from suite.tasks[name](bench)
        except BenchError as error:
            yield Row([name, " ".join(str(error).split())], {"that it runs": False})


def print_table(heads: Sequence[str], rows: Iterable[Row]) -> Iterator[Row]:
    print(report.heading(heads), flush=True)
    for row in rows:
        print(report.markdown(row, heads), flush=True)
        yield row


def run_suites(bench: Bench, chosen: dict[str, list[str]]) -> list[Row]:
    rows, charted = [], []
    for name, tasks in chosen.items():
        suite = SUITES[name]
        print(f"\n## {suite.title}")
        found = list(print_table(suite.heads, run_tasks(bench, suite, tasks)))
        measured = [row for row in found if row.figures]
        if suite.summary and measured:
            found += print_table(report.FINDING_HEADS, suite.summary(measured))
        if suite.charted and measured:
            charted.append((suite, measured))
            (bench.work / "speed.svg").write_text(chart(charted))
            shell.progress(f"the chart is {bench.work / 'speed.svg'}")
        rows += found
    return rows


def main() -> int:
    args = parse_arguments()
    chosen = {name: tasks for name in args.suites if (tasks := chosen_tasks(args, SUITES[name]))}
    if args.list:
        print("\n".join(f"{name}: {'; '.join(tasks)}" for name, tasks in chosen.items()))
        return 0
    try:
        if not chosen:
            raise BenchError("no task has such a name; --list shows them")
        bench = set_up(args)
    except (BenchError, OSError) as error:
        shell.progress(str(error))
        return 2
    cut = f", on at most {args.most_rows} rows" * (args.most_rows != ALL_ROWS)
    print(f"# circsvm benchmark\n\n{report.machine()} --repeats {args.repeats}{cut}.")
    verdicts = [met for row in run_suites(bench, chosen) for met in row.targets.values()]
    print(f"\n{sum(verdicts)} of {len(verdicts)} targets met.")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
