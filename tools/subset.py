#!/usr/bin/env python3
"""Usage: subset.py [-s 0|1] dataset size [subset_file] [rest_file]

Copies a random choice of lines, in file order. The subset goes to standard output by default.
-s 0 : keep each label's share, with at least one row of each (default)
-s 1 : choose uniformly
"""

import codecs
import random
import sys
from collections import defaultdict
from pathlib import Path

NO_ROOM_FOR_A_CLASS = 255


def label_of(line: bytes) -> bytes:
    """Empty for a blank line or a comment, which is no row."""
    words = line.removeprefix(codecs.BOM_UTF8).partition(b"#")[0].split(None, 1)
    return words[0] if words else b""


def choose_by_label(labels: dict[int, bytes], size: int) -> set[int]:
    classes = defaultdict(list)
    for number, label in labels.items():
        classes[label].append(number)
    chosen: set[int] = set()
    for rows in sorted(classes.values(), key=len):
        share = min(size - len(chosen), -(-len(rows) * size // len(labels)))
        if share == 0:
            print("too few rows for each label to have one; use -s 1", file=sys.stderr)
            sys.exit(NO_ROOM_FOR_A_CLASS)
        chosen.update(random.sample(rows, share))
    return chosen


def copy_lines(dataset: Path, size: int, outputs: list[Path], uniformly: bool) -> None:
    names = [dataset, *outputs]
    for at, name in enumerate(names):
        for other in names[:at]:
            if name.resolve() == other.resolve() or (
                name.is_file() and other.is_file() and name.samefile(other)
            ):
                sys.exit(f"{name} is named twice")
    lines = dataset.read_bytes().splitlines(keepends=True)
    labels = {number: label for number, line in enumerate(lines) if (label := label_of(line))}
    if size > len(labels):
        sys.exit(f"{dataset} has only {len(labels)} rows")
    chosen = set(random.sample(list(labels), size)) if uniformly else choose_by_label(labels, size)
    subset = b"".join(lines[number] for number in sorted(chosen))
    if outputs:
        outputs[0].write_bytes(subset)
    else:
        sys.stdout.buffer.write(subset)
    if len(outputs) == 2:
        outputs[1].write_bytes(b"".join(line for n, line in enumerate(lines) if n not in chosen))


def main() -> None:
    arguments = sys.argv[1:]
    method = "0"
    if len(arguments) >= 2 and arguments[0] == "-s":
        method, arguments = arguments[1], arguments[2:]
    if method not in ("0", "1") or not 2 <= len(arguments) <= 4 or not arguments[1].isdecimal():
        sys.exit(__doc__)
    outputs = [Path(name) for name in arguments[2:]]
    try:
        copy_lines(Path(arguments[0]), int(arguments[1]), outputs, uniformly=method == "1")
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
