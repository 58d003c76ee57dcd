"""The code of `make paper`: the paper's own figures, and EEG whose answer is known."""

from pathlib import Path

import eeg
import figures
import mne
import numpy as np
import pytest
import recordings
import toys
from methods import PAPERS, MedianForest, Rows

RATE, CHANNELS, TRIALS = 100, 8, 96
RHYTHMS = (10, 14, 22, 26)  # Hz, by class


@pytest.mark.parametrize(("toy", "dimensions"), toys.PUBLISHED)
def test_toys_give_the_papers_losses(toy, dimensions):
    is_tested = (toy, dimensions) == ("A", 200)
    methods = dict(list(PAPERS.items())[: 4 if is_tested else 2])
    losses = toys.repeat(toy, dimensions, methods, toys.REPETITIONS)[:, :, 0]
    slack = 0.06 if (toy, dimensions) == ("B", 200) else 0.04
    assert losses.mean(0)[:2] == pytest.approx(toys.PUBLISHED[toy, dimensions][0][:2], abs=slack)
    if is_tested:
        assert losses.mean(0)[:2].max() < losses.mean(0)[2:].min()
        for pair in [(ours, other) for ours in ("BR", "cSVM") for other in ("1-vs-all", "1-vs-1")]:
            assert toys.p_value(losses, *pair) < 0.01


@pytest.mark.parametrize(
    ("classes", "all_lines", "peaks_opposite"),
    [(4, False, True), (8, False, False), (8, True, True)],
)
def test_figure_3_shows_where_the_loss_falls_again(classes, all_lines, peaks_opposite):
    loss = figures.hinge_loss(np.pi * np.arange(1, 2 * classes, 2) / classes, classes, all_lines)
    assert loss[0] == 0
    assert (loss.argmax() == classes // 2) == peaks_opposite


def test_figures_are_drawn():
    figures.draw_figures(Path())
    assert [path.read_bytes()[1:4] for path in Path().glob("figure[345].png")] == [b"PNG"] * 3


def test_forest_predicts_the_median_across_the_seam():
    rows = Rows(np.zeros((100, 1)), np.repeat([6, 7, 0, 1, 3], [20, 20, 20, 15, 25]))
    assert MedianForest(8, 1, rows).predict([[0]]) == [0]


def simulated(test_places=None):
    """Noise, and in the last three seconds of each trial the rhythm and pattern of its class."""
    random = np.random.default_rng(0)
    places, cues = np.arange(TRIALS) % 4, RATE * (1 + 6 * np.arange(TRIALS))
    signals = random.normal(size=(CHANNELS, cues[-1] + 5 * RATE))
    patterns, times = random.normal(size=(4, CHANNELS)), np.arange(3 * RATE) / RATE
    for place, cue in zip(places, cues, strict=True):
        wave = np.sin(2 * np.pi * (RHYTHMS[place] * times + random.random()))
        signals[:, cue + RATE : cue + 4 * RATE] += 0.4 * np.outer(patterns[place], wave)
    is_test = np.arange(TRIALS) >= 64
    places = np.where(is_test, places if test_places is None else test_places, places)
    return [recordings.Run(signals, RATE, cues, places, is_test)]


def test_pipeline_finds_the_rhythms_and_learns_nothing_from_test_trials():
    courses, features = eeg.time_courses(simulated())
    strongest = features[:: eeg.FEATURES_PER_CLASS]
    assert [sum(eeg.BANDS[each.band]) / 2 for each in strongest] == list(RHYTHMS)
    for course in courses.values():
        assert len(course) == 2 * RATE + 1
        assert eeg.best_of(course) == (0, 100, 0)

    misled, same = eeg.time_courses(simulated(test_places=(np.arange(TRIALS) + 2) % 4))
    assert np.array_equal([each.weights for each in same], [each.weights for each in features])
    for name, course in courses.items():  # What was right is now opposite.
        assert np.allclose(misled[name][:, 2], course[:, 1])


def test_competition_trials_are_split_by_their_cues():
    raw = mne.io.RawArray(np.zeros((2, 1000)), mne.create_info(2, RATE, "eeg"))
    raw.set_annotations(mne.Annotations([0, 1, 2, 3], 0, ["768", "770", "783", "772"]))
    Path("truth").write_text("2\n3\n4\n")
    run = recordings.competition_run(raw, Path("truth"))
    assert run.cues.tolist() == [100, 200, 300]
    assert run.places.tolist() == [recordings.RIGHT, recordings.DOWN, recordings.UP]
    assert run.is_test.tolist() == [False, True, False]
    Path("truth").write_text("1\n3\n4\n")
    with pytest.raises(ValueError, match="disagrees"):
        recordings.competition_run(raw, Path("truth"))
