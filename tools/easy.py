#!/usr/bin/env python3
"""Usage: easy.py [svm-grid's options] training_file [testing_file]

Scales the data, searches the grid, trains at the best point, and predicts. The files that it writes
go in the current directory. Give -s 5 or -s 6 for labels on a ring.
"""

import os
import subprocess
import sys
from pathlib import Path

from circsvm_programs import find_program
from grid import search

FLAGS = ("-q", "--scale", "-resume")


def split_arguments(arguments: list[str]) -> tuple[list[str], list[Path]]:
    at = 0
    while at < len(arguments) and arguments[at].startswith("-"):
        at += 1 if arguments[at] in FLAGS or "=" in arguments[at] else 2
    return arguments[:at], [Path(name).absolute() for name in arguments[at:]]


def output_for(data: Path, suffix: str) -> str:
    return data.name + suffix


def check_files(files: list[Path]) -> None:
    for file in files:
        if not file.is_file():
            sys.exit(f"{file}: no such file")
    if len(files) == 2 and files[0].name == files[1].name and not files[0].samefile(files[1]):
        sys.exit("the two files have one name, so their outputs would too")
    for file in files:
        for suffix in (".scale", ".range", ".scale.out", ".model", ".predict"):
            output = Path(output_for(file, suffix))
            if output.exists() and any(output.samefile(given) for given in files):
                sys.exit(f"the output {output} would overwrite an input")


def scale(data: Path, option: str, ranges: str) -> str:
    """The scaled file appears whole or not at all."""
    scaled = os.path.abspath(output_for(data, ".scale"))
    partial = Path(f"{scaled}.{os.getpid()}.tmp")
    try:
        with partial.open("xb") as output:
            command = [find_program("svm-scale"), option, ranges, str(data)]
            subprocess.run(command, stdout=output, check=True)
        partial.replace(scaled)
    finally:
        partial.unlink(missing_ok=True)
    return scaled


def say(text: str) -> None:
    print(text, flush=True)


def run(options: list[str], training: Path, testing: Path | None) -> None:
    ranges, model = output_for(training, ".range"), output_for(training, ".model")
    say("Scaling training data...")
    scaled = scale(training, "-s", ranges)
    say("Cross validation...")
    rate, best = search([*options, "--model", model, scaled], echo=False)
    say(f"Best {', '.join(f'{name}={value}' for name, value in best.items())} CV rate={rate}")
    say("Training...")
    say(f"Output model: {model}")
    if testing:
        predictions = output_for(testing, ".predict")
        say("Scaling testing data...")
        files = [scale(testing, "-r", ranges), *map(os.path.abspath, (model, predictions))]
        say("Testing...")
        subprocess.run([find_program("svm-predict"), *files], check=True)
        say(f"Output prediction: {predictions}")


def main() -> None:
    options, files = split_arguments(sys.argv[1:])
    if not 1 <= len(files) <= 2:
        sys.exit(__doc__)
    check_files(files)
    try:
        run(options, files[0], files[1] if len(files) == 2 else None)
    except (subprocess.CalledProcessError, RuntimeError):
        sys.exit(1)  # the program has said why
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
