"""Seeded random problems, and the grid of types, kernels and weights to try them with."""

import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

C_SVC, NU_SVC, ONE_CLASS, EPSILON_SVR, NU_SVR = range(5)
CLASSIFIERS = (C_SVC, NU_SVC)
REGRESSIONS = (EPSILON_SVR, NU_SVR)

# LIBSVM's own results move with the tolerance, so both sides get a tight one.
TIGHT = "-e 1e-7"
# Where nu times the rows is whole, a range of offsets can be optimal, and rounding picks one.
TYPES = ("-s 0 -c 2", "-s 1 -n 0.5531", "-s 2 -n 0.3071", "-s 3 -c 2 -p 0.2", "-s 4 -c 2 -n 0.4071")
KERNELS = {
    "linear": "-t 0",
    "polynomial": "-t 1 -d 3 -g 0.2 -r 1",
    "rbf": "-t 2 -g 0.4",
    "sigmoid": "-t 3 -g 0.01 -r -0.2",
    "precomputed": "-t 4",
}
# Not in order, and with the pair that LIBSVM swaps first.
LABELS = (-1, 1, 7, 0, 3, -20)
WEIGHTS = "-w1 3 -w-1 0.5 -w1 0.8"
TEST_ROWS = 60


@dataclass(frozen=True)
class Problem:
    labels: np.ndarray
    points: np.ndarray
    precomputed: bool = False

    def __len__(self):
        return len(self.labels)

    def rows(self):
        """A dict from index to value for each row."""
        if self.precomputed:
            return [dict(enumerate([s, *row])) for s, row in enumerate(self.points.tolist(), 1)]
        return [{i: v for i, v in enumerate(row, 1) if v} for row in self.points.tolist()]

    def write(self, name):
        pairs = (" ".join(f"{i}:{v!r}" for i, v in row.items()) for row in self.rows())
        lines = map("{:.17g} {}\n".format, self.labels, pairs)
        Path(name).write_text("".join(lines))

    def part(self, rows):
        return replace(self, labels=self.labels[rows], points=self.points[rows])

    def against(self, training):
        """The rows of a precomputed kernel, and one that LIBSVM does not have."""
        distances = np.linalg.norm(self.points[:, None] - training.points, axis=2)
        return Problem(self.labels, np.exp(-distances / 2).round(7), precomputed=True)


def scatter(random, centres, density):
    """Points of few digits, which LIBSVM's model files hold exactly."""
    points = centres + random.normal(0, 0.5, centres.shape)
    return (points * (random.random(points.shape) < density)).round(4)


def blobs(random, rows, features, classes, density):
    """Classes of unequal size, away from the origin.

    They overlap, but by less than nu allows: otherwise nu-SVC's optimum is f = 0 and C is infinite.
    """
    shares = np.repeat(np.arange(classes), np.arange(classes) + 8)
    members = random.permutation(np.resize(shares, rows))
    directions, _ = np.linalg.qr(random.normal(size=(features, classes)))
    centres = 0.4 + 0.9 * directions.T
    return Problem(np.take(LABELS, members), scatter(random, centres[members], density))


def surface(random, rows, features, density):
    points = scatter(random, np.zeros((rows, features)), density)
    height = points @ random.normal(0, 2 / np.sqrt(features), features)
    return Problem((height + np.sin(3 * height) + random.laplace(1, 0.2, rows)).round(4), points)


def ring(rows=160, classes=8):
    """Noisy directions in the plane, labelled from 1."""
    random = np.random.default_rng(classes)
    places = random.integers(classes, size=rows)
    angles = 2 * np.pi * places / classes
    centres = 2 * np.column_stack([np.cos(angles), np.sin(angles)])
    return Problem(places + 1, scatter(random, centres, density=1))


@dataclass(frozen=True)
class Case:
    """Options and a problem. Each case has random numbers of its own."""

    svm_type: int
    kernel: str = "rbf"
    extra: str = ""
    classes: int = 3
    rows: int = 120
    features: int = 6
    density: float = 0.9

    def __str__(self):
        shape = f"{self.rows}x{self.features}"
        classes = f"k{self.classes}" if self.svm_type in CLASSIFIERS else ""
        return "_".join(f"s{self.svm_type} {self.kernel} {shape} {classes} {self.extra}".split())

    @property
    def options(self):
        return f"{TYPES[self.svm_type]} {KERNELS[self.kernel]} {TIGHT} {self.extra}"

    @property
    def calibrated(self):
        return "-b 1" in self.extra

    def problems(self):
        """The training rows and the test rows."""
        random = np.random.default_rng(zlib.crc32(str(self).encode()))
        rows = self.rows + TEST_ROWS
        if self.svm_type in REGRESSIONS:
            whole = surface(random, rows, self.features, self.density)
        else:
            classes = self.classes if self.svm_type in CLASSIFIERS else 2
            whole = blobs(random, rows, self.features, classes, self.density)
        training, test = whole.part(slice(self.rows)), whole.part(slice(self.rows, None))
        if self.kernel == "precomputed":
            return training.against(training), test.against(training)
        return training, test


def variants(svm_type, kernel, extra):
    # The sigmoid kernel's problem is convex, with one optimum to compare, only on wide data.
    shape = {"rows": 80, "features": 120} if kernel == "sigmoid" else {}
    yield Case(svm_type, kernel, extra, classes=2, **shape)
    if svm_type in CLASSIFIERS:
        yield Case(svm_type, kernel, extra, classes=4, **shape)
        yield Case(svm_type, kernel, f"{WEIGHTS} {extra}", classes=3, **shape)


GRID = [
    case
    for svm_type in range(len(TYPES))
    for kernel in KERNELS
    for extra in ("", "-b 1")
    for case in variants(svm_type, kernel, extra)
]
EACH_TYPE = [Case(svm_type) for svm_type in range(len(TYPES))]
# Large enough for several working sets, for shrinking, and to overflow a small cache.
LARGE = [
    *(Case(svm_type, rows=3000, classes=2) for svm_type in range(len(TYPES))),
    Case(C_SVC, extra=f"{WEIGHTS} -b 1", rows=2000, classes=6),
    Case(C_SVC, extra="-g 0.02 -m 1", rows=2000, classes=2, features=100, density=1),
    Case(NU_SVC, extra="-h 0", rows=2000, features=500, density=0.02),
    Case(NU_SVR, "polynomial", "-c 0.2 -m 1", rows=2000, features=12),
    Case(EPSILON_SVR, "precomputed", rows=700),
]
