"""Time circsvm against LIBSVM 3.37 and oneDAL, and check that their answers agree.

The peers are installed into the work folder on first use. The report goes to standard output,
in Markdown. The exit status is 1 if a target is missed or a check fails, and 2 if the benchmark
cannot start.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import datafiles
import peers
import report
import shell
import timing
from contest import AnyOutcome, Contest, yardsticks
from errors import BenchError
from solvers import OneDal, find_programs
from tasks import EVERY_TASK, AnyTask, Errand

CHECKOUT = Path(__file__).resolve().parent.parent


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


def task_list(text: str) -> list[AnyTask]:
    names = dict.fromkeys(text.split(","))
    for name in names:
        if name not in EVERY_TASK:
            known = ", ".join(EVERY_TASK)
            raise argparse.ArgumentTypeError(f"no task {name!r}; the tasks are {known}")
    return [EVERY_TASK[name] for name in names]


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
    parser.add_argument(
        "--only",
        type=task_list,
        default=list(EVERY_TASK.values()),
        metavar="NAME,...",
        help=f"run only these tasks, out of {', '.join(EVERY_TASK)}",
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
        help="where our programs and libsvm.so.4 are (default: the top of the checkout)",
    )
    parser.add_argument(
        "--libsvm",
        type=existing_folder,
        metavar="DIR",
        help="where LIBSVM's programs are (default: install them from conda-forge)",
    )
    parser.add_argument("--no-onedal", action="store_true", help="leave oneDAL out")
    return parser.parse_args()


def set_up(args: argparse.Namespace) -> Contest:
    """Find or make all that the tasks need, so that nothing is found missing halfway."""
    work, repeats = args.work, args.repeats
    timing.gnu_time()
    ours = find_programs("circsvm", args.programs, work, repeats)
    needed = dict.fromkeys(each.data for task in args.only for each in (task, *yardsticks(task)))
    splits = {data: datafiles.prepare(data, args.data, work) for data in needed}
    libsvm = find_programs("LIBSVM", args.libsvm or peers.install_libsvm(work), work, repeats)
    onedal = None if args.no_onedal else OneDal(peers.install_onedal(work), repeats)
    return Contest(ours, libsvm, onedal, splits)


def run_tasks(
    contest: Contest, tasks: Sequence[AnyTask]
) -> tuple[list[AnyOutcome], dict[str, str]]:
    """The outcomes of the tasks that ran, and why each of the others did not."""
    outcomes: list[AnyOutcome] = []
    failures = {}
    for task in tasks:
        try:
            outcomes.append(
                contest.run_errand(task) if isinstance(task, Errand) else contest.run(task)
            )
        except BenchError as error:
            shell.progress(f"{task.name} failed: {error}")
            failures[task.name] = str(error)
    return outcomes, failures


def main() -> int:
    args = parse_arguments()
    try:
        contest = set_up(args)
    except (BenchError, OSError) as error:
        shell.progress(str(error))
        return 2
    outcomes, failures = run_tasks(contest, args.only)
    return 0 if report.print_report(args.only, outcomes, failures) else 1


if __name__ == "__main__":
    sys.exit(main())
