"""Training and predicting: with programs that have LIBSVM's interface, and with oneDAL."""

import json
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import shell
import timing
from datafiles import Split
from errors import BenchError
from results import Cost, Result
from tasks import CACHE_MB, TOLERANCE, Dataset, Recipe

# These would override the BLAS kernels that oneDAL's process picks for itself.
BLAS_OVERRIDES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


def logged(name: str, log: str) -> tuple[float, ...]:
    """The number of each line that starts `name = number`."""
    return tuple(map(float, re.findall(rf"^{name} = ([^\s,%]+)", log, re.MULTILINE)))


def summary(name: str, log: str) -> float | None:
    return next(iter(logged(f"(?:Cross Validation )?{name}", log)), None)


def read_labels(path: Path) -> tuple[float, ...]:
    """The first column, less the header that comes with probabilities."""
    column = (line.split()[0] for line in path.read_text().splitlines())
    return tuple(float(word) for word in column if not word.startswith("label"))


def read_result(train: timing.Usage, predict: timing.Usage | None) -> Result:
    scores = (predict or train).stdout
    return Result(
        train=Cost(train.seconds, train.peak_mb),
        predict=Cost(predict.seconds, predict.peak_mb) if predict else None,
        objectives=logged("obj", train.stdout),
        accuracy=summary("Accuracy", scores),
        squared_error=summary("Mean squared error", scores),
        circular_mae=summary("Circular MAE", scores),
    )


@dataclass(frozen=True)
class Programs:
    """A folder of programs like LIBSVM's, and the folder for what they write."""

    name: str
    folder: Path
    outputs: Path
    repeats: int

    def solve(self, data: Dataset, split: Split, recipe: Recipe) -> Result:
        shell.progress(f"{self.name}: {' '.join(recipe.train_options)} on {split.train.stem}")
        repeats = self.repeats * data.repeat_factor
        settings = f"-c {data.cost} -g {data.gamma} -e {TOLERANCE} -m {CACHE_MB}".split()
        command: shell.Command = [
            self.folder / "svm-train",
            *settings,
            *recipe.train_options,
            split.train,
        ]
        if recipe.folds:
            return read_result(timing.measure(command, None, repeats), None)
        model = self.outputs / f"{split.train.stem}{''.join(recipe.train_options)}.model"
        labels = model.with_suffix(".labels")
        train = timing.measure([*command, model], model, repeats)
        predict = timing.measure(
            self.predict_command(split, recipe, model, labels), labels, repeats
        )
        return replace(read_result(train, predict), model=model, labels=read_labels(labels))

    def predict_command(
        self, split: Split, recipe: Recipe, model: Path, labels: Path
    ) -> shell.Command:
        return [self.folder / "svm-predict", *recipe.predict_options, split.test, model, labels]

    def predict(self, split: Split, recipe: Recipe, model: Path) -> tuple[float, ...]:
        """The labels from a model that other programs wrote."""
        shell.progress(f"{self.name}: reading {model}")
        labels = self.outputs / f"{model.stem}.foreign-labels"
        labels.unlink(missing_ok=True)
        shell.run(self.predict_command(split, recipe, model, labels))
        return read_labels(labels)


def find_programs(name: str, folder: Path, work: Path, repeats: int) -> Programs:
    for program in ("svm-train", "svm-predict", "svm-scale"):
        if not os.access(folder / program, os.X_OK):
            raise BenchError(f"there is no {program} for {name} in {folder}")
    outputs = work / "outputs" / name
    outputs.mkdir(parents=True, exist_ok=True)
    return Programs(name, folder, outputs, repeats)


@dataclass(frozen=True)
class OneDal:
    """oneDAL's C-SVC, timed by a script in its own Python."""

    python: Path
    repeats: int

    def solve(self, data: Dataset, split: Split) -> Result:
        """The best time to fit and the best time to predict, over the forms of array."""
        runs = [self.run(data, split, arrays) for arrays in data.arrays]
        found = min(runs, key=lambda run: run["fit"])
        return Result(
            train=Cost(found["fit"]),
            predict=Cost(min(run["predict"] for run in runs)),
            objectives=tuple(found["objectives"]),
            accuracy=found["accuracy"],
        )

    def run(self, data: Dataset, split: Split, arrays: str) -> Any:
        shell.progress(f"oneDAL: C-SVC on {split.train.stem}, {arrays}")
        options = [f"--cost={data.cost}", f"--gamma={data.gamma}", f"--arrays={arrays}"]
        options.append(f"--repeats={self.repeats * data.repeat_factor}")
        script = Path(__file__).with_name("time_onedal.py")
        env = {name: value for name, value in os.environ.items() if name not in BLAS_OVERRIDES}
        stdout = shell.run([self.python, script, *options, split.train, split.test], env=env)
        return json.loads(stdout.splitlines()[-1])
