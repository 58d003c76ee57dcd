"""|w|^2 / 2 + C * hinge losses, for LIBLINEAR's models or ours.

This runs in the peers' Python.
"""

from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import load_svmlight_file


def primal_value(cost: float, rows: Any, labels: Any, text: bytes) -> float:
    is_liblinear = text.startswith(b"solver_type")
    head, body = text.split(b"\nw\n" if is_liblinear else b"\nSV\n")
    header = {key: values for key, *values in map(bytes.split, head.splitlines())}
    if is_liblinear:
        numbers = np.loadtxt(BytesIO(body))
        weights, bias = numbers[:-1], numbers[-1]
    else:
        vectors, coefficients = load_svmlight_file(
            BytesIO(body), n_features=rows.shape[1], zero_based=False
        )
        weights, bias = coefficients @ vectors, -float(header[b"rho"][0])
    margins = np.where(labels == float(header[b"label"][0]), 1, -1) * (rows @ weights + bias)
    return float(weights @ weights / 2 + cost * np.maximum(1 - margins, 0).sum())


def primal_values(cost: float, data: str, models: list[str]) -> list[float]:
    rows, labels = load_svmlight_file(data)
    return [primal_value(cost, rows, labels, Path(path).read_bytes()) for path in models]
