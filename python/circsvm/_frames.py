"""DataFrames, through the library's encoder. pandas is never imported here."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from ctypes import c_char_p
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.utils import check_consistent_length

from circsvm._context import Context, Handle
from circsvm._header import Setting, lib
from circsvm._native import Array, Rows, as_doubles, copy_of

Columns: TypeAlias = dict[str, Any]  # Each is a pandas Series or a NumPy array.
Entry: TypeAlias = tuple[int, Any, Any]  # A setting of the encoder, its column and its value.

EPOCH, SECOND = np.datetime64(0, "s"), np.timedelta64(1, "s")


def is_data_frame(rows: Rows) -> bool:
    return isinstance(rows, getattr(sys.modules.get("pandas"), "DataFrame", ()))


def is_categorical(column: Any) -> bool:
    return bool(column.dtype.name == "category")


def holds_plain_numbers(column: Any) -> bool:
    if is_categorical(column) or column.dtype.kind in "mM" or column.hasnans:
        return False
    try:
        return column.dtype.kind != "O" or not np.isnan(as_doubles(column)).any()
    except (TypeError, ValueError):
        return False


def needs_encoder(rows: Rows) -> bool:
    """Whether it is a frame with words, times or gaps."""
    if not is_data_frame(rows):
        return False
    if all(dtype.kind in "biuf" for dtype in set(rows.dtypes)):
        return bool(rows.isna().to_numpy().any())
    return not all(holds_plain_numbers(column) for _, column in rows.items())


def columns_of(rows: Rows, names: Iterable[str] | None = None) -> Columns:
    """An array's columns take `names`, or else are x0, x1 and so on."""
    if is_data_frame(rows):
        columns = {str(name): column for name, column in rows.items()}
        if len(columns) < rows.shape[1]:
            raise ValueError("two columns of X have the same name")
        return columns
    if sparse.issparse(rows):
        raise TypeError(
            "parameters that name columns, such as angles=, need a DataFrame or a dense array"
        )
    array = np.asarray(rows)
    if array.ndim != 2:
        raise ValueError(f"X must be a DataFrame or have two dimensions, not {array.ndim}")
    names = [f"x{column}" for column in range(array.shape[1])] if names is None else list(names)
    if len(names) != array.shape[1]:
        raise ValueError(f"X has {array.shape[1]} columns and no names, but {names} are needed")
    return dict(zip(names, array.T, strict=True))


def c_text(value: Any) -> bytes | None:
    is_ready = value is None or isinstance(value, bytes)
    text = value if is_ready else str(value).encode(errors="surrogateescape")
    if text and b"\0" in text:
        raise ValueError(f"{value!r} has a null byte")
    return text


def factorize(column: Any) -> tuple[Array, Iterable[Any]]:
    """Each row's number among the distinct values, or -1 for a gap; and those values."""
    if hasattr(column, "factorize"):
        codes, words = column.factorize()
    else:
        words, codes = np.unique(column.astype(str), return_inverse=True)
        codes[[value is None for value in column] if column.dtype == object else []] = -1
    return codes.astype(np.int32), words


def add_column(context: Context, frame: Handle, name: str, column: Any) -> Array | None:
    """Returns what the frame borrows. True and False are words, as in pandas' CSV files."""
    kind, is_series = column.dtype.kind, hasattr(column, "to_numpy")
    if kind in "iuf":
        values = column.to_numpy(np.float64, na_value=np.nan) if is_series else column
    elif kind in "mM":
        times = column.to_numpy(f"{kind}8[us]") if is_series else column  # In UTC.
        values = (times - EPOCH if kind == "M" else times) / SECOND
    else:
        codes, words = factorize(column)
        texts = list(map(c_text, words))
        pointers = (c_char_p * len(texts))(*texts)
        context.call(lib.csvm_frame_add_words, frame, c_text(name), codes, pointers, len(texts))
        return None
    add = lib.csvm_frame_add_times if kind == "M" else lib.csvm_frame_add_numbers
    context.call(add, frame, c_text(name), numbers := as_doubles(values))
    return numbers


def make_frame(context: Context, columns: Columns) -> Handle:
    check_consistent_length(*columns.values())
    rows = len(next(iter(columns.values()), ()))
    frame = context.make(lib.csvm_frame_new, lib.csvm_frame_free, rows)
    frame.borrowed = [add_column(context, frame, name, columns[name]) for name in columns]
    return frame


def listed(values: Any) -> list[Any]:
    """One value, several, or none."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [] if values is None else [values]
    if isinstance(values, set | frozenset):
        return sorted(values, key=str)
    return list(values)


def name_in(columns: Columns, key: Any) -> str:
    """An array's columns may be given by number."""
    return f"x{key}" if str(key) not in columns and f"x{key}" in columns else str(key)


def missing_codes(missing: Any, columns: Columns) -> Iterator[Entry]:
    if not isinstance(missing, Mapping):
        yield from ((Setting.MISSING, None, code) for code in listed(missing))
        return
    for key, codes in missing.items():
        yield from ((Setting.MISSING, name_in(columns, key), code) for code in listed(codes))


def column_settings(parameters: Mapping[str, Any], columns: Columns) -> Iterator[Entry]:
    """From the parameters that name columns."""
    name, angles = partial(name_in, columns), parameters["angles"] or {}
    if not isinstance(angles, Mapping):
        raise ValueError(f"angles must be a dict, such as {{'hour': 24}}, not {angles!r}")
    for key, meaning in angles.items():
        yield from ((Setting.ANGLES, name(key), each) for each in listed(meaning))
    yield from missing_codes(parameters["missing"], columns)
    for parameter in ("time", "features", "ignore", "real"):
        setting = Setting[parameter.upper()]
        yield from ((setting, name(key), None) for key in listed(parameters[parameter]))
    yield from ((Setting.TIME_FORMAT, None, text) for text in listed(parameters["time_format"]))
    categories = {key for key, column in columns.items() if is_categorical(column)}
    categories -= set(
        map(name, [*angles, *listed(parameters["time"]), *listed(parameters["ignore"])])
    )
    words = categories | set(map(name, listed(parameters["words"])))
    yield from ((Setting.WORDS, key, None) for key in sorted(words))


def make_encoding(context: Context, entries: Iterable[Entry]) -> Handle:
    encoding = Handle(lib.csvm_encoding_new(), lib.csvm_encoding_free)
    for setting, column, value in entries:
        context.call(lib.csvm_encoding_add, encoding, setting, c_text(column), c_text(value))
    return encoding


def encode(
    context: Context, function: Any, columns: Columns, entries: Iterable[Entry], other: Handle
) -> Handle:
    """`function` is one of csvm_frame_encode and its kin, and `other` its options or model."""
    frame, encoding = make_frame(context, columns), make_encoding(context, entries)
    data = context.make(function, lib.csvm_data_free, frame, encoding, other)
    data.borrowed = frame
    return data


def source_rows(data: Handle) -> Array:
    """For each row of the data, its position in the frame."""
    return copy_of(lib.csvm_data_lines(data), lib.csvm_data_rows(data)).astype(np.intp) - 1
