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
    if not (plain.is_file() or packed.is_file()):
        raise BenchError(f"the data folder {source} has neither {name} nor {name}.xz")
    try:
        with plain.open() if plain.is_file() else lzma.open(packed, "rt") as rows:
            return write_rows(work / "data" / name, rows)
    except (lzma.LZMAError, EOFError, UnicodeError) as error:
        raise BenchError(f"cannot read {name} in {source}: {error}") from error


def make(data: Dataset, work: Path) -> Split:
    stem = work / "data" / data.name
    split = Split(Path(f"{stem}.train"), Path(f"{stem}.test"))
    if not split.train.exists():
        root = peers.unpack_debian(DEBIAN_PACKAGES.get(data.maker), work)
        shell.progress(f"writing {split.train}")
        stem.parent.mkdir(exist_ok=True)
        script = Path(__file__).with_name("make_data.py")
        shell.run([peers.install_python(work), script, root, stem, *data.maker.split()])
    return split


def first_rows(path: Path, count: int) -> Path:
    with path.open() as rows:
        return write_rows(path.with_stem(f"{path.stem}-{count}"), itertools.islice(rows, count))


def prepare(data: Dataset, source: Path, work: Path) -> Split:
    if data.maker:
        return make(data, work)
    if not data.has_test:
        path = unpack(data.name, source, work)
        return Split(path, path)
    return Split(*(unpack(f"{data.name}.{part}", source, work) for part in ("train", "test")))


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
