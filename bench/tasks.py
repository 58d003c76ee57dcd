"""What is measured, with which settings, and against which targets."""

from dataclasses import dataclass, replace
from enum import Enum

CACHE_MB = 2000
TOLERANCE = 0.001
TIGHT_TOLERANCE = 1e-7
OBJECTIVE_TOLERANCE = 1e-5
MIN_EQUAL_LABELS = 0.999
ERROR_TOLERANCE = 1e-3  # Between two solvers' mean squared errors, relative.
ACCURACY_TOLERANCE = 0.1  # Between two solvers' accuracies, in points.
VALUE_TOLERANCE = 1e-6  # Between two programs' predictions from one model.
USUAL_CACHE_MB = 100
ONE_THREAD = (("OMP_NUM_THREADS", "1"),)


@dataclass(frozen=True)
class Dataset:
    """A pair of data files, and the settings that every solver uses on them."""

    name: str
    cost: float
    gamma: float
    has_test: bool = True  # If not, the one file has no suffix and is also the test set.
    classes: int = 0  # Labels 1..classes form a ring. Needed to write its code columns.
    arrays: tuple[str, ...] = ("dense",)  # The forms to try in memory. The best time counts.
    repeat_factor: int = 1  # Multiplies --repeats, for commands that take milliseconds.
    maker: str = ""  # The arguments of make_data.py, for a set that is not in the data folder.
    first_rows: int = 0  # Of each file; or 0 for all.
    runs_once: bool = False  # On both sides, since the slower takes minutes.

    def runs(self, repeats: int) -> int:
        return 1 if self.runs_once else repeats * self.repeat_factor


def generated(cost: float = 1, gamma: float = 0, **shape: object) -> Dataset:
    """A set of make_data.py's, which differs from its defaults in `shape`."""
    name = "-".join(["made", *(f"{key}{value}" for key, value in shape.items())])
    options = " ".join(f"--{key} {value}" for key, value in shape.items())
    is_tiny = shape.get("rows") == 200
    return Dataset(name, cost, gamma or 0.5, repeat_factor=30**is_tiny, maker=f"random {options}")


@dataclass(frozen=True)
class Recipe:
    """What svm-train is asked for, beyond a data set's settings."""

    svm_type: int
    nu: float | None = None
    calibrated: bool = False
    folds: int = 0
    tolerance: float = TOLERANCE
    cache_mb: int = CACHE_MB
    extra: str = ""
    variables: tuple[tuple[str, str], ...] = ()  # Of the environment.

    @property
    def is_regression(self) -> bool:
        return self.svm_type in (3, 4)

    @property
    def for_comparing(self) -> "Recipe":
        """nu-SVC divides its solution by a margin that may be little wider than the tolerance."""
        return replace(self, tolerance=TIGHT_TOLERANCE) if self.svm_type == 1 else self

    @property
    def predict_options(self) -> list[str]:
        return ["-b", "1"] if self.calibrated else []

    @property
    def train_options(self) -> list[str]:
        nu = ["-n", f"{self.nu:g}"] if self.nu else []
        folds = ["-v", str(self.folds)] if self.folds else []
        tolerance = ["-e", f"{self.tolerance:g}"] if self.tolerance != TOLERANCE else []
        return [
            "-s",
            str(self.svm_type),
            *nu,
            *self.predict_options,
            *folds,
            *tolerance,
            *self.extra.split(),
        ]


C_SVC = Recipe(0)


class Peer(Enum):
    """How LIBSVM does a task."""

    SAME = "the same command"
    ONE_VS_ONE = "-s 0"
    CODE_COLUMNS = "a C-SVC per code column"


@dataclass(frozen=True)
class Faster:
    """The target of being at least `factor` times as fast as LIBSVM."""

    factor: float


@dataclass(frozen=True)
class Within:
    """The target of taking at most `factor` times our own time on another task."""

    factor: float
    task: str


Target = Faster | Within


@dataclass(frozen=True)
class Task:
    """One model to train and to predict with, or one cross-validation."""

    name: str
    data: Dataset
    recipe: Recipe
    peer: Peer
    train_target: Target
    predict_target: Target | None = None
    objectives: tuple[float, ...] = ()  # The known optimum of each sub-problem.
    score: float | None = None  # The known accuracy, or mean squared error.

    @property
    def peer_recipe(self) -> Recipe:
        return self.recipe if self.peer is Peer.SAME else C_SVC


WIND8 = Dataset("wind8", 1, 0.25, classes=8)
WIND_DEG = Dataset("wind-deg", 1, 0.25)
LETTER = Dataset("letter", 16, 2)
A9A = Dataset("a9a", 8, 0.03125, arrays=("sparse", "dense"))
FASHION = Dataset("fashion10k", 10, 0.02, maker="fashion")
R8 = Dataset("r8", 8, 0.5, arrays=("sparse",))
CADATA = Dataset("cadata", 8, 1)
HEART = Dataset("heart_scale", 1, 1 / 13, has_test=False, repeat_factor=30)
REACH8 = Dataset("reach8", 1, 1 / 174, repeat_factor=30)
SHUTTLE = Dataset("shuttle", 8, 2, maker="shuttle")
FLIGHTS = Dataset("flights", 1, 1, maker="flights")
SATELLITE = Dataset("satellite", 8, 1, maker="satellite")
COVERTYPE = Dataset("covertype", 32, 32, maker="covertype", runs_once=True)
DNA = Dataset("dna", 8, 0.015625, maker="dna")

WIND8_S5 = (-37640.32,)
WIND8_S6 = (-4535.419, -5679.002, -4931.704, -4542.736)
WIND_DEG_S5 = (-157421.43,)
HEART_SCORES = {
    "v5": (Recipe(0, folds=5), 82.963),
    "v5-b1": (Recipe(0, calibrated=True, folds=5), 83.3333),
    "v5-s1": (Recipe(1, folds=5), 84.0741),
    "v5-s2": (Recipe(2, folds=5), 46.6667),
    "v5-s3": (Recipe(3, folds=5), 0.544248),
    "v5-s4": (Recipe(4, folds=5), 0.535014),
}

SAME, PAIRS, COLUMNS = Peer.SAME, Peer.ONE_VS_ONE, Peer.CODE_COLUMNS
TENFOLD, NO_SLOWER = Faster(10), Faster(1)

LARGE = {  # Each data set once, and each a problem that LIBSVM solves too.
    data.name: Task(data.name, data, Recipe(3 if data == CADATA else 0), SAME, TENFOLD, TENFOLD)
    for data in (WIND8, LETTER, A9A, FASHION, R8, CADATA, SHUTTLE, FLIGHTS)
}
OTHERS = {
    task.name: task
    for task in (
        Task("wind8-s6", WIND8, Recipe(6), COLUMNS, TENFOLD, TENFOLD, WIND8_S6),
        Task("wind8-s5", WIND8, Recipe(5), COLUMNS, TENFOLD, TENFOLD, WIND8_S5),
        Task(
            "wind-deg-s5", WIND_DEG, Recipe(5), PAIRS, Within(3, "wind8-s5"), TENFOLD, WIND_DEG_S5
        ),
        Task("wind8-s1", WIND8, Recipe(1, nu=0.3), SAME, TENFOLD, TENFOLD),
        Task("wind8-s2", WIND8, Recipe(2), SAME, TENFOLD, TENFOLD),
        Task("cadata-s4", CADATA, Recipe(4), SAME, TENFOLD, TENFOLD),
        Task("wind8-b1", WIND8, Recipe(0, calibrated=True), SAME, TENFOLD, TENFOLD),
        Task("wind8-v5", WIND8, Recipe(0, folds=5), SAME, TENFOLD),
        Task("satellite", SATELLITE, C_SVC, SAME, NO_SLOWER, NO_SLOWER),
        Task("dna", DNA, C_SVC, SAME, NO_SLOWER, NO_SLOWER),
        Task("reach8", REACH8, C_SVC, SAME, NO_SLOWER, NO_SLOWER),
        Task("heart_scale", HEART, C_SVC, SAME, NO_SLOWER, NO_SLOWER),
        *(
            Task(f"heart_scale-{name}", HEART, recipe, SAME, NO_SLOWER, score=score)
            for name, (recipe, score) in HEART_SCORES.items()
        ),
    )
}


def cell(name: str, data: Dataset, recipe: Recipe = C_SVC) -> Task:
    peer = SAME if recipe.svm_type < 5 else PAIRS
    return Task(name, data, recipe, peer, NO_SLOWER, NO_SLOWER)


CENTRE, WIDE = generated(), generated(features=500, rows=3000)
CELLS = [
    cell("centre", CENTRE),
    cell("200 rows", generated(rows=200)),
    cell("200,000 rows, easy", generated(cost=32, rows=200_000, features=3, classes=2, noise=0)),
    cell("2 features", generated(features=2)),
    cell("500 features, 3,000 rows", WIDE),
    cell("20,000 features, 400 rows", generated(features=20_000, rows=400)),
    cell("2,000 features, sparse", generated(features=2000, nonzeros=40)),
    cell("20,000 features, sparse", generated(features=20_000, nonzeros=40)),
    *(cell(f"{count} classes", generated(classes=count)) for count in (2, 36, 360)),
    cell("easy", generated(noise=0.02)),
    cell("noisy", generated(noise=2)),
    cell("99% in one class", generated(majority=0.99)),
    *(cell(f"C = 2^{power}", generated(cost=2.0**power)) for power in (-5, 7, 15)),
    cell("C = 2^15, gamma = 2^-9", generated(cost=2.0**15, gamma=2.0**-9)),
    *(cell(f"-t {kernel}", CENTRE, Recipe(0, extra=f"-t {kernel} -r 1")) for kernel in (0, 1)),
    cell("-t 3", generated(gamma=0.02), Recipe(0, extra="-t 3")),
    cell("-t 4, 1,500 rows", generated(rows=1500, precomputed=1), Recipe(0, extra="-t 4")),
    *(cell(f"-s {svm_type}", CENTRE, Recipe(svm_type)) for svm_type in range(1, 10)),
    cell("-b 1", CENTRE, Recipe(0, calibrated=True)),
    cell("-v 5", CENTRE, Recipe(0, folds=5)),
    cell("-h 0", CENTRE, Recipe(0, extra="-h 0")),
    cell("-m 100, 500 features", WIDE, Recipe(0, cache_mb=100)),
    cell("one thread", CENTRE, Recipe(0, variables=ONE_THREAD)),
    *(
        cell(name, CENTRE, Recipe(0, variables=(("CIRCSVM_SIMD", name),)))
        for name in ("baseline", "avx2")
    ),
]
SWEEP = {task.name: task for task in CELLS}
