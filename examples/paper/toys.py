"""Tables 1 and 2. The paper gives no spread; 1 in every dimension reproduces it."""

from collections.abc import Iterator

import numpy as np
from methods import PAPERS, Array, Rows, Tuning, contest
from scipy.stats import sem, wilcoxon
from tables import table

ROWS_PER_CLASS = 50
REPETITIONS = 30
DIMENSIONS = (10, 200)

# The paper's Hamming losses and accuracies, in the order of PAPERS.
PUBLISHED = {
    ("A", 10): ((0.172, 0.169, 0.174, 0.180), (83.7, 83.9, 83.5, 83.0)),
    ("A", 200): ((0.276, 0.279, 0.341, 0.324), (74.2, 73.8, 68.2, 69.9)),
    ("B", 10): ((0.289, 0.286, 0.263, 0.269), (71.5, 71.7, 73.9, 73.4)),
    ("B", 200): ((0.524, 0.524, 0.423, 0.410), (52.0, 51.3, 60.3, 61.1)),
}


def draw(toy: str, dimensions: int, random: np.random.Generator, classes: int = 4) -> Rows:
    """A has its means on a circle of radius 2, and B on a line, 2 apart."""
    places = np.repeat(np.arange(classes), ROWS_PER_CLASS)
    points = random.normal(size=(len(places), dimensions))
    if toy == "A":
        angles = 2 * np.pi * (places + 0.5) / classes
        points[:, :2] += 2 * np.column_stack([np.cos(angles), np.sin(angles)])
    else:
        points[:, 0] += 2 * places - (classes - 1)
    return Rows(points, places)


def repeat(
    toy: str,
    dimensions: int,
    methods: dict[str, str],
    repetitions: int,
    classes: int = 4,
    tuning: Tuning | None = None,
) -> Array:
    """Scores by repetition, method and measure. All methods get the same draws."""
    random = np.random.default_rng([ord(toy), dimensions, classes])
    draws = (
        (draw(toy, dimensions, random, classes), draw(toy, dimensions, random, classes))
        for _ in range(repetitions)
    )
    return np.array([contest(methods, training, test, classes, tuning) for training, test in draws])


def p_value(losses: Array, first: str, second: str) -> float:
    """Two-sided, on the Hamming losses of the repetitions."""
    names = list(PAPERS)
    return float(wilcoxon(losses[:, names.index(first)], losses[:, names.index(second)]).pvalue)


def score_rows(toy: str, results: dict[int, Array]) -> Iterator[list[object]]:
    for measure, (name, digits) in enumerate((("Hamming", 3), ("accuracy, %", 1))):
        for dimensions, scores in results.items():
            values, published = scores[:, :, measure], PUBLISHED[toy, dimensions][measure]
            cells = zip(values.mean(0), sem(values), published, strict=True)
            texts = (f"{a:.{digits}f} ± {b:.{digits}f} ({c:.{digits}f})" for a, b, c in cells)
            yield [name, dimensions, *texts]


def toy_tables() -> Iterator[str]:
    pairs = [(ours, other) for ours in ("BR", "cSVM") for other in ("1-vs-all", "1-vs-1")]
    tests = []
    for number, toy in enumerate("AB", 1):
        results = {size: repeat(toy, size, PAPERS, REPETITIONS) for size in DIMENSIONS}
        title = f"Table {number}: toy {toy}, mean ± standard error (the paper's)"
        yield table(title, ["score", "dimensions", *PAPERS], score_rows(toy, results))
        tests += [
            [f"{toy}, {size}", *(f"{p_value(scores[:, :, 0], *pair):.1g}" for pair in pairs)]
            for size, scores in results.items()
        ]
    heads = ["toy, dimensions", *(" and ".join(pair) for pair in pairs)]
    yield table("Wilcoxon's signed-rank test on the Hamming loss: p", heads, tests)
