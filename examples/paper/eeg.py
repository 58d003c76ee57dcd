"""Table 3's pipeline. Everything in it is fitted to the training trials alone."""

from collections.abc import Iterable
from dataclasses import dataclass

import mne
import numpy as np
from methods import PAPERS, Array, Rows, Scores, score, tuned
from mne.decoding import CSP
from recordings import Run
from sklearn.preprocessing import StandardScaler
from tables import table

CLASSES = 4
BANDS = [(low, low + 4) for low in range(4, 40, 4)]  # Hz
IMAGERY_SECONDS, WINDOW_SECONDS = 4, 2
FEATURES_PER_CLASS = 3


@dataclass(frozen=True)
class Feature:
    place: int
    band: int
    weights: Array  # A spatial filter.
    fisher_ratio: float


def band_trials(runs: list[Run], band: tuple[int, int]) -> Array:
    """By trial, channel and sample. The filter is causal, so no window hears what follows it."""
    trials = []
    for run in runs:
        signals = mne.filter.filter_data(
            run.signals, run.rate, *band, method="iir", phase="forward"
        )
        length = round(IMAGERY_SECONDS * run.rate)
        if run.cues.max() + length > signals.shape[1]:
            raise ValueError("a recording ends within its last trial")
        trials += [signals[:, cue : cue + length] for cue in run.cues]
    return np.array(trials)


def middle(trials: Array, window: int) -> Array:
    start = (trials.shape[-1] - window) // 2
    return trials[..., start : start + window]


def fisher_ratio(values: Array, is_own: Array) -> float:
    own, rest = values[is_own], values[~is_own]
    return float((own.mean() - rest.mean()) ** 2 / (own.var() + rest.var()))


def candidates(epochs: Array, places: Array, band: int) -> Iterable[Feature]:
    """Each class against the rest: the filters under which it is loudest and quietest."""
    for place in range(CLASSES):
        csp = CSP(2, reg="ledoit_wolf", component_order="alternate").fit(epochs, places == place)
        for weights in csp.filters_[:2]:
            powers = np.log((weights @ epochs).var(axis=-1))
            yield Feature(place, band, weights, fisher_ratio(powers, places == place))


def choose_features(training: list[Array], places: Array, window: int) -> list[Feature]:
    found = [
        feature
        for band, trials in enumerate(training)
        for feature in candidates(middle(trials, window), places, band)
    ]
    found.sort(key=lambda feature: -feature.fisher_ratio)
    by_class = ([each for each in found if each.place == place] for place in range(CLASSES))
    return [feature for features in by_class for feature in features[:FEATURES_PER_CLASS]]


def sources(features: list[Feature], bands: list[Array]) -> Array:
    return np.stack([feature.weights @ bands[feature.band] for feature in features], axis=1)


def time_courses(runs: list[Run]) -> tuple[dict[str, Array], list[Feature]]:
    """Each method's scores on the test trials, for the window that ends at each sample."""
    window = round(WINDOW_SECONDS * runs[0].rate)
    places = np.concatenate([run.places for run in runs])
    is_test = np.concatenate([run.is_test for run in runs])
    if is_test.all() or not is_test.any():
        raise ValueError("there must be both training and test trials")
    bands = [band_trials(runs, band) for band in BANDS]
    training, test = ([trials[which] for trials in bands] for which in (~is_test, is_test))
    features = choose_features(training, places[~is_test], window)

    powers = np.log(middle(sources(features, training), window).var(axis=-1))
    scaler = StandardScaler().fit(powers)
    rows = Rows(scaler.transform(powers), places[~is_test])
    windows = np.lib.stride_tricks.sliding_window_view(sources(features, test), window, axis=-1)
    moments = [scaler.transform(np.log(each.var(axis=-1))) for each in np.moveaxis(windows, 2, 0)]
    courses = {}
    for name, method in PAPERS.items():
        model = tuned(method, rows, CLASSES)
        courses[name] = np.array(
            [score(places[is_test], model.predict(X), CLASSES) for X in moments]
        )
    return courses, features


def best_of(course: Array) -> Scores:
    """As the paper has it: each measure at its own best moment, which flatters every method."""
    least, greatest = Scores(*course.min(axis=0)), Scores(*course.max(axis=0))
    return least._replace(accuracy=greatest.accuracy)


def eeg_table(source: str, subjects: Iterable[tuple[str, list[Run]]]) -> str:
    rows = []
    for subject, runs in subjects:
        courses = time_courses(runs)[0].values()
        for measure, name in enumerate(("Hamming", "accuracy, %", "large errors, %")):
            digits = 0 if measure else 2
            pairs = ((best_of(each)[measure], each[len(each) // 2, measure]) for each in courses)
            rows.append([subject, name, *(f"{a:.{digits}f} ({b:.{digits}f})" for a, b in pairs)])
    title = f"Table 3's pipeline on {source}: at the best moment (in the middle of the trial)"
    return table(title, ["subject", "score", *PAPERS], rows)
