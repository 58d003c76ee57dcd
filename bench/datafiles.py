"""Plain LIBSVM-format files for every task, prepared in the work folder."""

import itertools
import lzma
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import codes
import peers
import shell
from errors import BenchError
from tasks import Dataset

NODE_BYTES = 16
DEBIAN_PACKAGES = {
    "fashion": "dataset-fashion-mnist",
    **dict.fromkeys(("shuttle", "satellite", "dna"), "r-cran-mlbench"),
}


@dataclass(frozen=True)
class Split:
    train: Path
    test: Path


def write_rows(path: Path, rows: Iterable[str]) -> Path:
    """Write a file whole or not at all."""
    path.parent.mkdir(exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    with partial.open("w") as file:
        file.writelines(rows)
    return partial.replace(path)


def unpack(name: str, source: Path, work: Path) -> Path:
    plain, packed = source / name, source / f"{name}.xz"
    original = plain if plain.is_file() else packed
    if not original.is_file():
        raise BenchError(f"the data folder {source} has neither {name} nor {name}.xz")
    unpacked = work / "data" / name
    if unpacked.exists() and unpacked.stat().st_mtime > original.stat().st_mtime:
        return unpacked
    try:
        with plain.open() if plain.is_file() else lzma.open(packed, "rt") as rows:
            return write_rows(unpacked, rows)
    except (lzma.LZMAError, EOFError, UnicodeError) as error:
        raise BenchError(f"cannot read {name} in {source}: {error}") from error


def make(data: Dataset, source: Path, work: Path) -> Split:
    stem = work / "data" / data.name
    split = Split(Path(f"{stem}.train"), Path(f"{stem}.test"))
    if not split.train.exists():
        root = peers.unpack_debian(DEBIAN_PACKAGES.get(data.maker), work)
        if data.maker == "covertype":
            root = source
        shell.progress(f"writing {split.train}")
        stem.parent.mkdir(exist_ok=True)
        script = Path(__file__).with_name("make_data.py")
        shell.run([peers.install_python(work), script, root, stem, *data.maker.split()])
    return split


def first_rows(path: Path, count: int) -> Path:
    with path.open() as rows:
        return write_rows(path.with_stem(f"{path.stem}-{count}"), itertools.islice(rows, count))


def cut(path: Path, most_rows: int) -> Path:
    with path.open() as rows:
        is_short = next(itertools.islice(rows, most_rows, None), None) is None
    return path if is_short else first_rows(path, most_rows)


def prepare(data: Dataset, source: Path, work: Path, most_rows: int) -> Split:
    if data.maker:
        whole = make(data, source, work)
    else:
        suffixes = (".train", ".test") if data.has_test else ("", "")
        whole = Split(*(unpack(data.name + suffix, source, work) for suffix in suffixes))
    rows = min(data.first_rows or most_rows, most_rows)
    return Split(cut(whole.train, rows), cut(whole.test, rows))


def write_column(path: Path, column: int, classes: int) -> Path:
    with path.open() as rows:
        encoded = codes.encode(rows, column, classes)
        return write_rows(path.with_stem(f"{path.stem}-column{column}"), encoded)


def code_columns(split: Split, classes: int) -> list[Split]:
    """One two-class problem for each column of the code table."""
    return [
        Split(write_column(split.train, column, classes), write_column(split.test, column, classes))
        for column in range(1, codes.column_count(classes) + 1)
    ]


def held_mb(path: Path) -> float:
    """A file's size as LIBSVM holds it: a node for each value, and one to end each row."""
    text = path.read_bytes()
    return (text.count(b":") + text.count(b"\n")) * NODE_BYTES / 2**20


def thin(path: Path, most_rows: int) -> Path:
    """Every so many lines from the first, so that a table keeps its header and its groups."""
    lines = path.read_text().splitlines(keepends=True)
    step = -(-len(lines) // most_rows)
    return path if step == 1 else write_rows(path.with_name(f"thin-{path.name}"), lines[::step])
