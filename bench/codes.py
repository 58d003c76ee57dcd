"""The ring's code table, written apart from the programs so that it can check them."""

from collections.abc import Iterable, Iterator


def column_count(classes: int) -> int:
    return classes if classes % 2 else classes // 2


def side(line: int, place: int, classes: int) -> int:
    """The side of a line on which a class lies: 0 if the line runs through its centre."""
    turn = (2 * (place - line) + 1) % (2 * classes)
    return (turn < classes) - (turn > classes)


def code(place: int, column: int, classes: int) -> int:
    """The table's entry for a class counted from 0 and a column counted from 1."""
    return side(column_count(classes) + 1 - column, place, classes)


def encode(rows: Iterable[str], column: int, classes: int) -> Iterator[str]:
    """Replace the labels 1..classes by one column's signs. Rows whose code is 0 sit out."""
    for row in rows:
        label, features = row.split(" ", 1)
        if sign := code(int(label) - 1, column, classes):
            yield f"{sign:+d} {features}"
