"""A pytest plugin that puts our five estimators in place of scikit-learn's, for its own tests."""

import json
from pathlib import Path

import sklearn.svm

import circsvm

for name in ("SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"):
    setattr(sklearn.svm, name, getattr(circsvm, name))

outcomes = {}


def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        outcomes[report.nodeid.partition("::")[2], report.location[0]] = report.outcome


def pytest_sessionfinish():
    Path("outcomes.json").write_text(json.dumps([(key[0], outcomes[key]) for key in outcomes]))
