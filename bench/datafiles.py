"""Plain LIBSVM-format files for every task, prepared in the work folder."""

import lzma
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import codes
import fashion
import shell
from errors import BenchError
from tasks import FASHION, Dataset

NODE_BYTES = 16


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


def make_fashion(part: str, work: Path) -> Path:
    path = work / "data" / f"{FASHION.name}.{part}"
    if not path.exists():
        shell.progress(f"writing {path}")
        write_rows(path, fashion.rows(part, work))
    return path


def prepare(data: Dataset, source: Path, work: Path) -> Split:
    if data == FASHION:
        return Split(make_fashion("train", work), make_fashion("test", work))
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
