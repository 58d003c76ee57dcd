"""auto=True: the library chooses what was not given, and says what it chose."""

from ctypes import byref, c_void_p
from typing import Any

import numpy as np

from circsvm._base import Problem
from circsvm._context import Handle
from circsvm._header import Option, Trait, lib
from circsvm._native import Array
from circsvm._parameters import KERNELS, METHODS, METRICS, name_of


def run_auto(problem: Problem) -> tuple[Handle, Handle]:
    """The model, and the summary of how it was chosen."""
    made = c_void_p()
    try:
        arguments = problem.data, problem.options, byref(made)
        summary = problem.context.make(lib.csvm_auto, lib.csvm_summary_free, *arguments)
    except BaseException:
        lib.csvm_model_free(made)
        raise
    return Handle(made.value, lib.csvm_model_free), summary


def blend_of(options: Any) -> list[tuple[str, float, float]]:
    parts: list[tuple[str, float, float]] = []
    while part := lib.csvm_options_blend_part(options, len(parts)):
        parts.append((name_of(KERNELS, part[0].kernel), part[0].gamma, part[0].cost))
    return parts


def chosen_parameters(summary: Handle) -> dict[str, Any]:
    """Given these, an estimator skips the search and makes the same model."""
    options = lib.csvm_summary_options(summary)
    value = {option: lib.csvm_options_get(options, option) for option in Option}
    kind, kernel = int(value[Option.TYPE]), int(value[Option.KERNEL])
    chosen: dict[str, Any] = {"auto": True, "method": name_of(METHODS, kind)}
    if blend := blend_of(options):
        chosen["blend"] = blend
    else:
        chosen |= {"kernel": name_of(KERNELS, kernel), "C": value[Option.COST]}
        if lib.csvm_kernel_has(kernel, Trait.USES_GAMMA):
            chosen["gamma"] = value[Option.GAMMA]
    if lib.csvm_type_has(kind, Trait.USES_EPSILON):
        chosen["epsilon"] = value[Option.EPSILON]
    chosen["widths"] = int(value[Option.WIDTH_ROUNDS])
    if value[Option.REGION_ROWS]:
        chosen["region"] = int(value[Option.REGION_ROWS])
    return chosen | {"scale": bool(value[Option.SCALE])}


def validation_results(summary: Handle) -> dict[str, Any]:
    """By horizon: the metric of the model, and of the baselines that apply."""
    horizons = range(lib.csvm_summary_horizons(summary))
    baselines = [lib.csvm_summary_baselines(summary, each) for each in horizons]
    metric = lib.csvm_baselines_metric(baselines[0])
    scores = (lib.csvm_summary_scores(summary, each) for each in horizons)
    results = {
        "metric": name_of(METRICS, metric),
        "score": np.array([lib.csvm_scores_get(each, metric) for each in scores]),
        "best_constant": np.array(list(map(lib.csvm_baselines_best_constant, baselines))),
    }
    if not lib.csvm_summary_ahead(summary, 0):
        return results
    return {
        "ahead": [lib.csvm_summary_ahead(summary, each).decode() for each in horizons],
        **results,
        "no_change": np.array(list(map(lib.csvm_baselines_no_change, baselines))),
    }


def importances(summary: Handle, names: list[str] | None, width: int) -> Array:
    """For each of X's columns: `names` are theirs if it was encoded. One left out has 0."""
    columns = range(lib.csvm_summary_columns(summary))
    shares = [lib.csvm_summary_importance(summary, column) for column in columns]
    if names is None:
        return np.pad(shares, (0, width - len(shares)))
    keys = (lib.csvm_summary_column(summary, column) for column in columns)
    share_of = dict(zip(keys, shares, strict=True))
    return np.array([share_of.get(name.encode(errors="surrogateescape"), 0) for name in names])
