"""svm-predict --report, read back as a document."""

import math
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import programs
import pytest
from problems import Problem, ring
from programs import ROOT, run


def read_page():
    return ElementTree.parse("page.html").getroot()


def report(options, problem, test=None):
    programs.train(options, problem)
    return programs.predict("--report page.html", test or problem)[0], read_page()


def picture(page, name):
    return page.find(f".//svg[@id='{name}']")


def scores(page):
    return {item.find("dt").text: item.find("dd").text for item in page.find(".//dl")}


def compass(angles):
    turns = np.radians(angles)
    return Problem(np.asarray(angles, float), np.column_stack([np.sin(turns), np.cos(turns)]))


def test_scores_are_those_that_are_printed():
    summary, page = report("-s 5", ring())
    accuracy, steps, large = map(float, re.findall(r"= ([\d.]+)", summary))
    assert scores(page) == {
        "Rows": "160",
        "Circular MAE, in steps": f"{steps:.3f}",
        "Accuracy": f"{accuracy:.1f}%",
        "Large errors": f"{large:.1f}%",
    }


def test_coverage_is_that_of_the_written_arcs():
    problem = ring()
    programs.train("-s 5 -b 1", problem)
    written = programs.predict("--arc 0.9 --report page.html", problem)[1].splitlines()[1:]
    _, first, last = np.loadtxt(written).T
    inside = (problem.labels - first) % 8 <= (last - first) % 8
    assert scores(read_page())["Within the 90% arc"] == f"{100 * inside.sum() / 160:.1f}%"


@pytest.mark.parametrize("svm_type", [5, 6, 9])
def test_a_compass_has_north_up_and_runs_clockwise(svm_type):
    options = f"-s {svm_type} --period 360 --sectors 16"
    _, page = report(options, compass(np.arange(0.5, 360)), compass([0, 90, 200, 315]))
    dots = picture(page, "plane").findall("g/circle")
    bearings = [math.degrees(math.atan2(float(d.get("cx")), -float(d.get("cy")))) for d in dots]
    assert sorted(bearings) == pytest.approx([-160, -45, 0, 90], abs=2)


def test_petals_count_the_signed_errors():
    problem = ring()
    programs.train("-s 5", problem)
    predicted = np.loadtxt(programs.predict("--report page.html", problem)[1].splitlines())
    petals = picture(read_page(), "rose").findall("path/title")
    expected = np.bincount((predicted - problem.labels).astype(int) % 8, minlength=8)
    assert [int(petal.text) for petal in petals] == expected.tolist()


@pytest.mark.parametrize(
    ("options", "labels", "titles"),
    [
        ("-s 5", None, ["The rows in the plane", "Errors", "Confusion matrix"]),
        ("-s 5", -1, ["The rows in the plane", "Predictions"]),
        ("-s 0 --ring 1..8", None, ["Errors", "Confusion matrix"]),
        ("-s 0", None, ["Confusion matrix"]),
    ],
)
def test_page_shows_what_the_model_and_the_labels_allow(options, labels, titles):
    problem = ring()
    test = problem if labels is None else Problem(np.full(160, labels), problem.points)
    assert [title.text for title in report(options, problem, test)[1].iter("h2")] == titles


def test_many_rows_and_classes_make_a_small_page():
    test = compass(np.random.default_rng(0).uniform(0, 360, 50_000))
    report("-s 9 --period 360 --sectors 360", compass(np.arange(360)), test)
    assert Path("page.html").stat().st_size < 1_000_000


def test_names_and_labels_stay_text():
    name, words = "<script>&x", ["<b>", "a&b", "'q'", "=1+1"]
    rows = "".join(f"{word},{place}\n" for place, word in enumerate(words))
    Path("<i>.csv").write_text(f"{name},x\n{rows * 5}")
    run(ROOT / "svm-train", f'-s 5 --label "{name}" --ring "{",".join(words)}" "<i>.csv" model')
    run(ROOT / "svm-predict", '--report page.html "<i>.csv" model out')
    page = read_page()
    assert page.find(".//h1").text == f"{name} predicted for <i>.csv"
    assert set(words) <= {text.text for text in picture(page, "plane").iter("text")}
    assert not {"script", "b", "i"} & {element.tag for element in page.iter()}


def write_series(hours=400):
    random = np.random.default_rng(3)
    directions = np.cumsum(random.normal(12, 6, hours)).round() % 360
    times = np.datetime64("2031-03-01T00:00") + np.arange(hours) * np.timedelta64(1, "h")
    rows = [
        f"{time},<b>,{random.normal():.2f},{direction:g}\n"
        for time, direction in zip(times, directions, strict=True)
    ]
    Path("log.csv").write_text("time,site,noise,dir\n" + "".join(rows))
    return directions


SERIES = "--label dir --time time --by site --ahead 1h,4h"


def heights(parent):
    return np.array([float(dot.get("cy")) for dot in parent.iter("circle")])


def test_a_forecast_shows_its_skill_at_each_horizon():
    directions = write_series()
    run(ROOT / "svm-train", f"-q --auto --period 360 --wrap {SERIES} log.csv model")
    summary = run(ROOT / "svm-predict", "--arc 0.5,0.9 --report page.html log.csv model out").stdout
    written = np.genfromtxt("out", delimiter=",", skip_header=1, usecols=range(5))
    page = read_page()
    table = [[cell.text for cell in row] for row in page.iter("tr")][1:]
    printed = re.findall(r"angular error = ([\d.]+)", summary)
    for at, hours in enumerate([1, 4]):
        truth, rows = directions[hours:], written[at::2][:-hours]
        error = np.abs((rows[:, 0] - truth + 180) % 360 - 180).mean()
        no_change = np.abs((directions[:-hours] - truth + 180) % 360 - 180).mean()
        inside = (truth - rows[:, 3]) % 360 <= (rows[:, 4] - rows[:, 3]) % 360
        assert float(printed[at]) == pytest.approx(error, rel=1e-5)
        assert table[at][:2] == [f"{hours}h", f"{len(truth)}"]
        shown = [float(text.rstrip("°%")) for text in table[at][2:]]
        expected = [error, no_change, 100 * (1 - error / no_change), 100 * inside.mean()]
        assert [shown[0], shown[1], shown[3], shown[7]] == pytest.approx(expected, abs=0.06)
    observed = heights(picture(page, "trace").find("g[@class='observed']"))
    assert np.corrcoef(observed, directions[-168:])[0, 1] == pytest.approx(-1, abs=1e-4)
    assert picture(page, "importance").find("text").text == "dir"
    assert "time" in [text.text for text in picture(page, "importance").iter("text")]
    assert all(heights(picture(page, name)).size for name in ["skill", "timeline", "coverage"])
    assert "b" not in {element.tag for element in page.iter()}


def test_a_forecast_of_numbers_has_a_report():
    write_series()
    run(ROOT / "svm-train", f"-q -s 3 {SERIES} log.csv model")
    run(ROOT / "svm-predict", "--report page.html log.csv model out")
    assert [svg.get("id") for svg in read_page().iter("svg")] == ["skill", "timeline", "trace"]
