"""More than four classes, which the paper leaves to future work."""

import lzma
from io import BytesIO
from pathlib import Path

import numpy as np
from methods import TYPES, Array, Rows, Tuning, contest
from scipy.stats import sem
from sklearn.datasets import load_svmlight_files
from tables import least_in_bold, table
from toys import repeat

RING_SIZES = (4, 6, 7, 8, 12, 16)
DIMENSIONS, REPETITIONS = 10, 10
TOY = Tuning(2.0 ** np.arange(-5, 8, 2), 2.0 ** np.arange(-13, 0, 2))

# Hours of weather are near copies, and with 13,470 of them a large C is both slow and overfitted.
WIND = Tuning(2.0 ** np.arange(-5, 4, 2), 2.0 ** np.arange(-7, 0, 2), is_time_series=True)
REAL_SETS = {
    "wind8": (np.arange(1, 9), WIND),
    "wind-deg": (np.arange(0, 360, 10), WIND),
    "reach8": (np.arange(1, 9), Tuning()),
}


def toy_table() -> str:
    rows = []
    for classes in RING_SIZES:
        losses = repeat("A", DIMENSIONS, TYPES, REPETITIONS, classes, TOY)[:, :, 0]
        means = losses.mean(0).tolist()
        texts = [
            f"{mean:.3f} ± {error:.3f}" for mean, error in zip(means, sem(losses), strict=True)
        ]
        rows.append([classes, *least_in_bold(means, texts)])
    title = f"Toy A in {DIMENSIONS} dimensions: circular MAE over {REPETITIONS} repetitions"
    return table(title, ["classes", *TYPES], rows)


def open_packed(path: Path) -> BytesIO:
    packed = Path(f"{path}.xz")
    return BytesIO(lzma.decompress(packed.read_bytes()) if packed.exists() else path.read_bytes())


def read_split(folder: Path, name: str, ring: Array) -> tuple[Rows, Rows]:
    files = [open_packed(folder / f"{name}.{part}") for part in ("train", "test")]
    X, y, test_X, test_y = load_svmlight_files(files)
    if not np.isin(np.concatenate([y, test_y]), ring).all():
        raise ValueError(f"{name} has labels other than {ring.tolist()}")
    training = Rows(X.toarray(), np.searchsorted(ring, y))
    return training, Rows(test_X.toarray(), np.searchsorted(ring, test_y))


def real_table(folder: Path) -> str:
    rows = []
    for name, (ring, tuning) in REAL_SETS.items():
        scores = contest(TYPES, *read_split(folder, name, ring), len(ring), tuning)
        texts = [f"{each.hamming:.3f} ({each.accuracy:.1f}%)" for each in scores]
        rows.append([name, *least_in_bold([each.hamming for each in scores], texts)])
    return table("Real data: circular MAE (accuracy) on the test rows", ["set", *TYPES], rows)
