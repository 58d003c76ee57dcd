"""Time circsvm against LIBSVM 3.37, oneDAL and LIBLINEAR, and check that their answers agree.

The peers are installed into the work folder on first use. The report goes to standard output,
in Markdown. The exit status is 1 if a target is missed or a suite fails, and 2 if the benchmark
cannot start.
"""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import peers
import report
import shell
import timing
from arrays import arrays
from chart import chart
from contest import programs, sweep
from errands import errands
from errors import BenchError
from forecasts import forecasts
from grids import grids
from growth import growth
from linear import linear
from report import Table
from solvers import find_programs
from workshop import Workshop

CHECKOUT = Path(__file__).resolve().parent.parent
SUITES = {
    suite.__name__: suite
    for suite in (programs, arrays, sweep, errands, grids, growth, linear, forecasts)
}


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
        help="the data sets, as NAME.train and NAME.test (and heart_scale), plain or .xz",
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
        "--only", nargs="+", default=[], metavar="WORD", help="tasks whose names hold one of these"
    )
    parser.add_argument(
        "--repeats",
        type=count,
        default=3,
        metavar="N",
        help="take the best of N runs (default: %(default)s); the tiny sets run many times more, "
        f"and a command slower than {timing.SLOW_SECONDS:g} s runs once",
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


def set_up(args: argparse.Namespace) -> Workshop:
    work, repeats = args.work, args.repeats
    timing.gnu_time()
    ours = find_programs("circsvm", args.programs, work, repeats)
    libsvm = find_programs("LIBSVM", args.libsvm or peers.install_libsvm(work), work, repeats)
    return Workshop(ours, libsvm, args.data, work, args.only)


def run_suite(shop: Workshop, name: str) -> Iterator[Table]:
    try:
        yield from (table for table in SUITES[name](shop) if table.rows)
    except BenchError as error:
        failure = report.finding(name, " ".join(str(error).split()), "that it runs", False)
        yield Table("A suite that failed", report.FINDING_HEADS, [failure])


def main() -> int:
    args = parse_arguments()
    try:
        shop = set_up(args)
    except (BenchError, OSError) as error:
        shell.progress(str(error))
        return 2
    print(f"# circsvm benchmark\n\n{report.machine()} docs/performance.md gives the method.\n")
    tables = []
    for table in (table for name in args.suites for table in run_suite(shop, name)):
        print(report.markdown(table), flush=True)
        tables.append(table)
    verdicts = [met for table in tables for row in table.rows for met in row.targets.values()]
    print(f"{sum(verdicts)} of {len(verdicts)} targets met.")
    if any(row.speedups for table in tables for row in table.rows):
        (args.work / "speed.svg").write_text(chart(tables))
        shell.progress(f"the chart is {args.work / 'speed.svg'}")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
