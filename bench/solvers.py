"""Training and predicting with programs that have LIBSVM's interface."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

import shell
import timing
from datafiles import Split
from errors import BenchError
from results import Cost, Result
from tasks import TOLERANCE, Dataset, Recipe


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
    )


def with_variables(recipe: Recipe) -> list[str]:
    return ["env", *map("=".join, recipe.variables)] if recipe.variables else []


@dataclass(frozen=True)
class Programs:
    """A folder of programs like LIBSVM's, and the folder for what they write."""

    name: str
    folder: Path
    outputs: Path
    repeats: int

    def solve(self, data: Dataset, split: Split, recipe: Recipe) -> Result:
        shell.progress(f"{self.name}: {' '.join(recipe.train_options)} on {split.train.stem}")
        repeats = data.runs(self.repeats)
        settings = f"-c {data.cost} -g {data.gamma} -e {TOLERANCE} -m {recipe.cache_mb}".split()
        command: shell.Command = [
            *with_variables(recipe),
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
        program = self.folder / "svm-predict"
        return [
            *with_variables(recipe),
            program,
            *recipe.predict_options,
            split.test,
            model,
            labels,
        ]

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
