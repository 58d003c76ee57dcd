"""Rerun the experiments of Devlaminck et al., and go beyond four classes."""

import argparse
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import beyond
import mne
from eeg import eeg_table
from figures import draw_figures
from recordings import competition_subjects, physionet_subjects
from toys import toy_tables

PARTS = ("toys", "figures", "eeg", "beyond")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="for the figures and results.md")
    parser.add_argument("--data", type=Path, help="a folder with wind8, wind-deg and reach8")
    parser.add_argument("--edf", type=Path, help="a folder with PhysioNet's S001R04.edf and so on")
    parser.add_argument(
        "--bci", type=Path, help="a folder with set IIIa: k3b.gdf, k3b.txt and so on"
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    return parser.parse_args()


def eeg_tables(args: argparse.Namespace) -> Iterable[str]:
    if args.edf:
        yield eeg_table("PhysioNet", physionet_subjects(args.edf))
    if args.bci:
        yield eeg_table("BCI Competition III", competition_subjects(args.bci))
    else:
        yield "Table 3 itself needs the recordings of BCI Competition III, set IIIa: give BCI=.\n"


def beyond_tables(args: argparse.Namespace) -> Iterable[str]:
    yield beyond.toy_table()
    yield beyond.real_table(args.data) if args.data else "For real data, give DATA=.\n"


def figures(args: argparse.Namespace) -> Iterable[str]:
    draw_figures(args.out)
    yield "".join(f"![Figure {number}](figure{number}.png)\n" for number in (3, 4, 5))


def main() -> None:
    args = parse_arguments()
    mne.set_log_level("ERROR")
    args.out.mkdir(parents=True, exist_ok=True)
    parts: list[Callable[[argparse.Namespace], Iterable[str]]]
    parts = [lambda _: toy_tables(), figures, eeg_tables, beyond_tables]
    sections = []
    for name, part in zip(PARTS, parts, strict=True):
        if name not in args.only:
            continue
        start = time.perf_counter()
        for section in part(args):
            print(section, flush=True)
            sections.append(section)
            (args.out / "results.md").write_text("\n".join(sections))
        print(f"{name}: {time.perf_counter() - start:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as error:
        sys.exit(f"ERROR: {error}")
