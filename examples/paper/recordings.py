"""Motor imagery from files: PhysioNet's EEG Motor Movement/Imagery, and BCI Competition III's IIIa.

The ring is left, up (both fists, or tongue), right, down (feet).
"""

import lzma
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import mne
import numpy as np
from methods import Array

LEFT, UP, RIGHT, DOWN = range(4)
PHYSIONET_CUES = {
    **dict.fromkeys((4, 8, 12), (LEFT, RIGHT)),
    **dict.fromkeys((6, 10, 14), (UP, DOWN)),
}
PHYSIONET_TEST_RUNS = (12, 14)
COMPETITION_CLASSES = {1: LEFT, 2: RIGHT, 3: DOWN, 4: UP}
COMPETITION_CUES = {str(768 + number): number for number in COMPETITION_CLASSES}
WITHHELD_CUE = "783"


class Run(NamedTuple):
    signals: Array  # By channel and sample.
    rate: float
    cues: Array  # The sample at which each trial's imagery starts.
    places: Array
    is_test: Array


def cues_of(raw: Any, names: set[str]) -> tuple[Array, list[str]]:
    wanted = [each for each in raw.annotations if each["description"] in names]
    onsets = [each["onset"] for each in wanted]
    return raw.time_as_index(onsets, use_rounding=True), [each["description"] for each in wanted]


def run_of(raw: Any, cues: Array, places: list[int], is_test: Any) -> Run:
    signals = np.nan_to_num(raw.get_data("eeg"))  # An amplifier that saturates leaves NaN.
    return Run(
        signals, raw.info["sfreq"], cues, np.array(places), np.broadcast_to(is_test, len(cues))
    )


def read_edf(path: Path) -> Any:
    if path.suffix != ".xz":
        return mne.io.read_raw_edf(path, preload=True)
    with tempfile.NamedTemporaryFile(suffix=".edf") as plain:
        Path(plain.name).write_bytes(lzma.decompress(path.read_bytes()))
        return read_edf(Path(plain.name))


def physionet_subjects(folder: Path) -> Iterator[tuple[str, list[Run]]]:
    files: dict[str, dict[int, Path]] = defaultdict(dict)
    for path in sorted(folder.rglob("*")):
        match = re.fullmatch(r"(S\d+)R(\d+)\.edf(\.xz)?", path.name)
        if match and int(match[2]) in PHYSIONET_CUES:
            files[match[1]][int(match[2])] = path
    if not files:
        raise ValueError(f"{folder} has no files of imagery, such as S001R04.edf")
    for subject, paths in files.items():
        if missing := sorted(set(PHYSIONET_CUES) - set(paths)):
            raise ValueError(f"{folder} lacks runs {missing} of {subject}")
        runs = []
        for number, path in paths.items():
            raw = read_edf(path)
            cues, names = cues_of(raw, {"T1", "T2"})
            places = [PHYSIONET_CUES[number][name == "T2"] for name in names]
            runs.append(run_of(raw, cues, places, number in PHYSIONET_TEST_RUNS))
        yield subject, runs


def competition_run(raw: Any, labels: Path) -> Run:
    """Trials whose cues were withheld are the test set. `labels` has every trial's class."""
    cues, names = cues_of(raw, {*COMPETITION_CUES, WITHHELD_CUE})
    truth = np.loadtxt(labels, ndmin=1).tolist()
    if len(truth) != len(cues) or not set(truth) <= set(COMPETITION_CLASSES):
        raise ValueError(f"{labels} must have a class from 1 to 4 for each of {len(cues)} trials")
    if any(
        COMPETITION_CUES.get(name, true) != true for name, true in zip(names, truth, strict=True)
    ):
        raise ValueError(f"{labels} disagrees with the recording's own cues")
    places = [COMPETITION_CLASSES[number] for number in truth]
    return run_of(raw, cues, places, np.array(names) == WITHHELD_CUE)


def competition_subjects(folder: Path) -> Iterator[tuple[str, list[Run]]]:
    paths = sorted(folder.glob("*.gdf"))
    if not paths:
        raise ValueError(f"{folder} has no recordings, such as k3b.gdf")
    for path in paths:
        raw = mne.io.read_raw_gdf(path, preload=True)
        yield path.stem, [competition_run(raw, path.with_suffix(".txt"))]
