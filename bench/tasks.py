"""What is measured, with which settings, and against which targets."""

from dataclasses import dataclass
from enum import Enum

CACHE_MB = 2000
TOLERANCE = 0.001
OBJECTIVE_TOLERANCE = 1e-5
MIN_EQUAL_LABELS = 0.999


@dataclass(frozen=True)
class Dataset:
    """A pair of data files, and the RBF settings that every solver uses on them."""

    name: str
    cost: float
    gamma: float
    has_test: bool = True  # If not, the one file has no suffix and is also the test set.
    classes: int = 0  # Labels 1..classes form a ring. Needed to write its code columns.
    sparse: bool = False  # Too wide for dense arrays, so oneDAL gets CSR.
    repeat_factor: int = 1  # Multiplies --repeats, for commands that take milliseconds.


class Peer(Enum):
    """How a solver that has only C-SVC does a task."""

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
    """One model to train and to predict with."""

    name: str
    data: Dataset
    svm_type: int
    peer: Peer
    train_target: Target
    predict_target: Target
    objectives: tuple[float, ...] = ()  # The known optimum of each sub-problem.


WIND8 = Dataset("wind8", 1, 0.25, classes=8)
WIND_DEG = Dataset("wind-deg", 1, 0.25)
LETTER = Dataset("letter", 16, 2)
A9A = Dataset("a9a", 8, 0.03125)
FASHION = Dataset("fashion10k", 10, 0.02)
R8 = Dataset("r8", 8, 0.5, sparse=True)
HEART = Dataset("heart_scale", 1, 1 / 13, has_test=False, repeat_factor=30)
REACH8 = Dataset("reach8", 1, 1 / 174, repeat_factor=30)

WIND8_S5 = (-37640.32,)
WIND8_S6 = (-4535.419, -5679.002, -4931.704, -4542.736)
WIND_DEG_S5 = (-157421.43,)

PAIRS, COLUMNS = Peer.ONE_VS_ONE, Peer.CODE_COLUMNS

TASKS = {
    task.name: task
    for task in (
        Task("wind8", WIND8, 0, PAIRS, Faster(10), Faster(10)),
        Task("letter", LETTER, 0, PAIRS, Faster(6), Faster(10)),
        Task("a9a", A9A, 0, PAIRS, Faster(10), Faster(10)),
        Task("fashion10k", FASHION, 0, PAIRS, Faster(10), Faster(10)),
        Task("wind8-s6", WIND8, 6, COLUMNS, Faster(10), Faster(10), WIND8_S6),
        Task("wind8-s5", WIND8, 5, COLUMNS, Faster(10), Faster(10), WIND8_S5),
        Task("wind-deg-s5", WIND_DEG, 5, PAIRS, Within(5, "wind8-s5"), Faster(10), WIND_DEG_S5),
        Task("r8", R8, 0, PAIRS, Faster(1), Faster(1)),
        Task("heart_scale", HEART, 0, PAIRS, Faster(1), Faster(1)),
        Task("reach8", REACH8, 0, PAIRS, Faster(1), Faster(1)),
    )
}
