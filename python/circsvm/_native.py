"""The library's data, options and models, to and from NumPy."""

import os
from collections.abc import Mapping
from ctypes import byref, string_at
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from circsvm._context import Context, Handle
from circsvm._header import Type, lib, struct

Array: TypeAlias = NDArray[Any]
Rows: TypeAlias = Any  # Anything that scikit-learn takes as X.
FilePath: TypeAlias = str | os.PathLike[str]

CArray = struct("csvm_array")
ModelParts, Predictions = struct("csvm_model_parts"), struct("csvm_predictions")


def as_doubles(values: Any) -> Array:
    return np.ascontiguousarray(values, np.float64)


def count_rows(rows: Rows) -> int:
    is_list = isinstance(rows, list | tuple)  # Its items may be anything.
    shape = (len(rows),) if is_list else getattr(rows, "shape", None) or np.asarray(rows).shape
    return int(shape[0]) if shape else 1


def per_row(name: str, values: Any, rows: int) -> Array:
    column = np.full(rows, values) if isinstance(values, Real) else np.asarray(values)
    if column.shape != (rows,):
        raise ValueError(f"{name} has the shape {column.shape}, but there are {rows} rows")
    return column


def copy_of(pointer: Any, count: int) -> Array:
    """Empty for a null pointer."""
    return np.ctypeslib.as_array(pointer, (count,)).copy() if pointer and count else np.empty(0)


def borrow(
    context: Context, rows: Rows, labels: Array | None, is_kernel: bool, part: range | None = None
) -> Handle:
    """`rows` has float32 or float64, dense or in canonical CSR. It is read where it lies."""
    part = range(rows.shape[0]) if part is None else part
    fields = {"rows": len(part), "columns": rows.shape[1], "is_kernel": is_kernel}
    if sparse.issparse(rows):
        if rows.shape[1] > np.iinfo(np.intc).max:
            raise ValueError(f"{rows.shape[1]} columns are more than an int can count")
        starts = rows.indptr[part.start : part.stop + 1]
        fields["starts"] = (starts - starts[0]).astype(np.uintp)
        fields["indices"] = np.ascontiguousarray(rows.indices[starts[0] : starts[-1]], np.intc)
        values = rows.data[starts[0] : starts[-1]]
    else:
        values = rows[part.start : part.stop]
    values = np.require(values, requirements=["C", "A"])
    array = CArray(**fields, **{"floats" if values.dtype == np.float32 else "doubles": values})
    labels = None if labels is None else as_doubles(labels)
    data = context.make(lib.csvm_data_borrow, lib.csvm_data_free, byref(array), labels)
    data.borrowed = array
    return data


def canonical(rows: Rows) -> Rows:
    """Sparse rows with each column once, and in order."""
    if sparse.issparse(rows) and not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def make_options(context: Context, values: Mapping[int, float]) -> Handle:
    options = Handle(lib.csvm_options_new(), lib.csvm_options_free)
    for option, value in values.items():
        context.call(lib.csvm_options_set, options, option, value)
    return options


def labels_of(data: Handle, per_row: int = 1) -> Array:
    return copy_of(lib.csvm_data_labels(data), lib.csvm_data_rows(data) * per_row)


def ring_labels(ring: object) -> Array:
    return np.array([lib.csvm_ring_label(ring, i) for i in range(lib.csvm_ring_size(ring))])


class Model:
    """Never changes, so any number of threads and estimators may share it."""

    def __init__(self, handle: Handle) -> None:
        self.handle, self.parts = handle, ModelParts()
        lib.csvm_model_view(handle, byref(self.parts))
        self.type = Type(lib.csvm_model_type(handle))
        self.ring: int | None = lib.csvm_model_ring(handle)
        self.classes: int = lib.csvm_model_classes(handle)
        self.outputs: int = lib.csvm_model_outputs(handle)
        self.support_count: int = lib.csvm_model_support_vectors(handle)
        self.labels = copy_of(lib.csvm_model_labels(handle), self.classes)
        self.columns = self.names(lib.csvm_model_column)  # Of a table: its label, then features.
        # A model's text has neither of these.
        self.support_rows = copy_of(self.parts.support_rows, self.support_count).astype(np.int32)
        self.steps = copy_of(self.parts.steps, self.parts.sub_problems).astype(np.int64)

    @classmethod
    def load(cls, path: FilePath) -> "Model":
        return cls(Context().make(lib.csvm_model_load, lib.csvm_model_free, native_path(path)))

    @classmethod
    def from_text(cls, text: bytes) -> "Model":
        return cls(Context().make(lib.csvm_model_from_text, lib.csvm_model_free, text))

    def names(self, function: Any) -> list[str]:
        """What a function such as csvm_model_column gives, up to its NULL."""
        names: list[str] = []
        while (name := function(self.handle, len(names))) is not None:
            names.append(name.decode(errors="surrogateescape"))
        return names

    def save(self, path: FilePath) -> None:
        Context().call(lib.csvm_model_save, self.handle, native_path(path))

    def __reduce__(self) -> tuple[Any, ...]:
        text = Context().make(lib.csvm_model_to_text, lib.csvm_text_free, self.handle)
        extras = {"support_rows": self.support_rows, "steps": self.steps}
        return Model.from_text, (string_at(text._as_parameter_),), extras

    def width(self, wanted: str) -> tuple[int, ...]:
        """The shape of a row's results. `wanted` names a field of csvm_predictions."""
        widths = {"labels": (), "angles": (), "points": (2,), "arcs": (2,)}
        return widths.get(wanted, (self.outputs if wanted == "values" else self.classes,))

    def predict(self, context: Context, data: Handle, wanted: str, coverage: float = 0) -> Array:
        results = np.empty((lib.csvm_data_rows(data), *self.width(wanted)))
        predictions = Predictions(coverage=coverage, **{wanted: results})
        context.call(lib.csvm_predict, self.handle, data, byref(predictions))
        return results

    def coefficients(self) -> Array:
        columns = self.parts.coefficients[: self.parts.columns]
        return np.array([copy_of(column, self.support_count) for column in columns])

    def support_vectors(self, features: int) -> Rows:
        size = lib.csvm_model_copy_support(self.handle, None, None, None)
        starts, columns = np.empty(self.support_count + 1, np.uintp), np.empty(size, np.intc)
        values = np.empty(size)
        lib.csvm_model_copy_support(self.handle, starts, columns, values)
        if columns.min(initial=0) < 0:
            raise ValueError("the model has a feature 0, which no column of an array stands for")
        shape = self.support_count, max(features, columns.max(initial=-1) + 1)
        return sparse.csr_matrix((values, columns, starts.astype(np.int64)), shape)


def native_path(path: FilePath) -> bytes:
    """To the library, "-" would be a standard stream, and a null byte the end."""
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError("embedded null byte")
    return b"./-" if encoded == b"-" else encoded
