"""Uses each thing that an installed wheel holds, in a folder with classes.txt."""

import subprocess
from pathlib import Path

import numpy as np

import circsvm


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


model = "mod\N{LATIN SMALL LETTER E WITH GRAVE}le \N{GREEK SMALL LETTER THETA}"
Path("scaled").write_text(run("svm-scale", "classes.txt"))
run("svm-train", "-s", "5", "scaled", model)
assert "Circular MAE" in run("svm-predict", "scaled", model, "out")
assert run("svm-grid", "-s", "5", "scaled").count("[local]") == 110
assert run("circular-codes", "table", "4")
assert circsvm.load_model(model).classes_.size > 2

degrees = np.arange(0, 360, 0.25)
points = np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
predicted = circsvm.CircularSVR(period=360).fit(points, degrees).predict(points)
assert np.abs((predicted - degrees + 180) % 360 - 180).max() < 10
print("The wheel works:", circsvm.__file__)
