"""Training and predicting: with programs that have LIBSVM's interface, and with oneDAL."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

import shell
import timing
from datafiles import Split
from errors import BenchError
from results import Cost, Result
from tasks import CACHE_MB, TOLERANCE, Dataset

# These would override the BLAS kernels that oneDAL's process picks for itself.
BLAS_OVERRIDES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


def logged(name: str, log: str) -> tuple[float, ...]:
    """The number of each line that starts `name = number`."""
    return tuple(map(float, re.findall(rf"^{name} = ([^\s,%]+)", log, re.MULTILINE)))


def summary(name: str, log: str) -> float | None:
    return next(iter(logged(name, log)), None)


def read_labels(path: Path) -> tuple[float, ...]:
    return tuple(map(float, path.read_text().split()))


@dataclass(frozen=True)
class Programs:
    """An svm-train and an svm-predict, and the folder for what they write."""

    name: str
    folder: Path
    outputs: Path
    repeats: int

    def solve(self, data: Dataset, split: Split, svm_type: int) -> Result:
        shell.progress(f"{self.name}: -s {svm_type} on {split.train.stem}")
        model = self.outputs / f"{split.train.stem}-s{svm_type}.model"
        labels = model.with_suffix(".labels")
        repeats = self.repeats * data.repeat_factor
        options = f"-s {svm_type} -c {data.cost} -g {data.gamma} -e {TOLERANCE} -m {CACHE_MB}"
        command: shell.Command = [self.folder / "svm-train", *options.split(), split.train, model]
        train = timing.measure(command, model, repeats)
        predict = timing.measure(self.predict_command(split, model, labels), labels, repeats)
        return Result(
            train=Cost(train.seconds, train.peak_mb),
            predict=Cost(predict.seconds, predict.peak_mb),
            objectives=logged("obj", train.stdout),
            accuracy=summary("Accuracy", predict.stdout),
            circular_mae=summary("Circular MAE", predict.stdout),
            model=model,
            labels=read_labels(labels),
        )

    def predict_command(self, split: Split, model: Path, labels: Path) -> shell.Command:
        return [self.folder / "svm-predict", split.test, model, labels]

    def predict(self, split: Split, model: Path) -> tuple[float, ...]:
        """The labels from a model that other programs wrote."""
        shell.progress(f"{self.name}: reading {model}")
        labels = self.outputs / f"{model.stem}.foreign-labels"
        labels.unlink(missing_ok=True)
        shell.run(self.predict_command(split, model, labels))
        return read_labels(labels)


def find_programs(name: str, folder: Path, work: Path, repeats: int) -> Programs:
    for program in ("svm-train", "svm-predict"):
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
        shell.progress(f"oneDAL: C-SVC on {split.train.stem}")
        options = [f"--cost={data.cost}", f"--gamma={data.gamma}"]
        options.append(f"--repeats={self.repeats * data.repeat_factor}")
        if data.sparse:
            options.append("--sparse")
        script = Path(__file__).with_name("time_onedal.py")
        env = {name: value for name, value in os.environ.items() if name not in BLAS_OVERRIDES}
        stdout = shell.run([self.python, script, *options, split.train, split.test], env=env)
        found = json.loads(stdout.splitlines()[-1])
        return Result(
            train=Cost(found["fit"]),
            predict=Cost(found["predict"]),
            objectives=tuple(found["objectives"]),
            accuracy=found["accuracy"],
        )
