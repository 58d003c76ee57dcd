"""svm-grid against LIBSVM's grid script, against svm-train -v, and against itself."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from problems import C_SVC, EPSILON_SVR, NU_SVC, ONE_CLASS, Case, ring
from programs import DEBIAN, HANG_SECONDS, ROOT, quoted, run

GRID = ROOT / "svm-grid"
SMALL = "-log2c -1,5,3 -log2g 0,-4,-2"
MPI_ENV = {**os.environ, "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


def search(options, program=GRID, **settings):
    """What a search of the file `train` prints, and the points that it records."""
    return run(program, f"{options} train", **settings).stdout, recorded_points()


def recorded_points():
    return re.sub(r"\A# svm-grid .*\n", "", Path("train.out").read_text())


def stock_search(options):
    tools = f"-svmtrain {DEBIAN / 'svm-train'} -gnuplot null"
    return search(f"{DEBIAN / 'svm-grid'} {tools} {options}", sys.executable)


def on_ranks(ranks, options, status=0):
    program = quoted(ROOT / "build/release/svm-grid-mpi")
    arguments = f"--oversubscribe -n {ranks} {program} --threads 1 {options}"
    return run("mpirun", arguments, status, env=MPI_ENV)


def rates_in(record):
    return {point: float(rate) for point, rate in re.findall(r"(.*) rate=(\S+)", record)}


def options_at(point):
    values = dict(word.split("=") for word in point.split())
    return " ".join(
        f"-s {value}" if key == "s" else f"-{key[-1]} {2 ** float(value)!r}"
        for key, value in values.items()
    )


def validated(options, score):
    log = run(ROOT / "svm-train", f"-q -v 5 {options} train").stdout
    return float(re.search(rf"{score} = ([^\s%]+)", log)[1])


@pytest.mark.parametrize("svm_type", [C_SVC, NU_SVC, ONE_CLASS])
def test_rates_are_within_two_rows_of_libsvms(svm_type):
    case = Case(svm_type)
    case.problems()[0].write("train")
    options = f"-s {svm_type} -e 1e-6 -log2c -5,9,2 -log2g 1,-7,-2"
    expected = rates_in(stock_search(options)[1])
    log, record = search(options)
    found, two_rows = rates_in(record), 200 / case.rows + 1e-3
    assert list(found) == list(expected)
    assert max(abs(found[point] - expected[point]) for point in found) <= two_rows
    cost, gamma = np.log2([float(word) for word in log.split()[-3:-1]])
    assert expected[f"log2c={cost} log2g={gamma}"] >= max(expected.values()) - two_rows


@pytest.mark.parametrize("ranges", ["", "-log2c null", "-log2g null", "-log2c 0,1,.5 -log2g 2,2,1"])
def test_order_and_spelling_are_libsvms_when_every_rate_ties(ranges):
    Path("train").write_text("1 1:1\n-1 1:-1\n" * 10)
    assert search(ranges) == stock_search(ranges)


@pytest.mark.parametrize("seed", range(4))
def test_tie_rule_is_libsvms_on_given_rates(seed):
    Path("train").write_text("1 1:1\n-1 1:-1\n" * 10)
    points = list(rates_in(search("")[1]))
    rates = np.random.default_rng(seed).choice([70.0, 80.0, 90.0], len(points), p=[0.4, 0.4, 0.2])
    Path("given").write_text("".join(map("{} rate={}\n".format, points, rates)))
    assert search("-resume given")[0] == stock_search("-resume given")[0]


@pytest.mark.parametrize(
    ("options", "shared", "score"),
    [
        ("-s 5,6,7,9", "", "Circular MAE"),
        ("-s 0,8", "", "Accuracy"),
        ("-s 0", "-b 1", "Accuracy"),
        ("-s 5,0 --metric large-errors", "--ring 1..8", "Large errors"),
        ("-s 5,9", "--period 8", "Mean angular error"),
        ("-s 5,6", "--folds blocked --scale --weights weights", "Circular MAE"),
        ("-s 5,6", "--groups groups", "Circular MAE"),
        ("-s 5,6", "--seed 7 -w1 3", "Circular MAE"),
    ],
)
def test_a_points_score_is_that_of_svm_train(options, shared, score):
    ring().write("train")
    Path("weights").write_text("1\n2\n0.5\n1\n" * 40)
    Path("groups").write_text("".join(f"month {row // 16}\n" for row in range(160)))
    rates = rates_in(search(f"-e 1e-7 {SMALL} {options} {shared}")[1])
    for point, rate in rates.items():
        expected = validated(f"-e 1e-7 {options_at(point)} {shared}", score)
        assert rate == pytest.approx(expected, rel=1e-4), point


def test_regression_keeps_the_least_error_over_three_axes():
    Case(EPSILON_SVR).problems()[0].write("train")
    log, record = search(f"-s 3 -e 1e-7 {SMALL} -log2p -4,0,2")
    rates = rates_in(record)
    best = min(rates, key=rates.get)
    assert len(rates) == 27
    assert "lower is better" in log
    assert record.count(" metric=mse\n") == 27
    assert float(log.split()[-1]) == rates[best]
    expected = validated(f"-s 3 -e 1e-7 {options_at(best)}", "squared error")
    assert rates[best] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("svm_type", range(10))
def test_every_point_of_the_default_grid_converges(svm_type):
    ring().write("train")
    done = run(GRID, f"-s {svm_type} -n 0.6 train")
    assert len(rates_in(Path("train.out").read_text())) == 110
    assert "converge" not in done.stderr


def test_output_does_not_depend_on_threads_or_ranks():
    ring(400).write("train")
    expected = search("-s 5,6 --threads 1")
    assert search("-s 5,6 --threads 3") == expected
    for ranks in (1, 3):
        Path("train.out").unlink()
        assert (on_ranks(ranks, "-s 5,6 train").stdout, recorded_points()) == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [("bad", "bad: Wrong input format at line 2"), ("absent", "absent"), ("-s 11 train", "-s")],
)
def test_bad_input_ends_every_rank(options, cause):
    ring().write("train")
    Path("bad").write_text("1 1:1\n2 1:x\n")
    assert cause in on_ranks(3, options, status=1).stderr


def test_model_and_held_out_are_those_of_the_best_point():
    ring().write("train")
    log = search(f"-s 5,6,0 {SMALL} --model model --held-out held")[0]
    svm_type, cost, gamma = re.search(r"winner: s=(\d), c=(\S+), g=(\S+),", log).groups()
    best = f"-q -s {svm_type} -c {cost} -g {gamma} --ring 1..8"
    run(ROOT / "svm-train", f"{best} train expected")
    run(ROOT / "svm-train", f"{best} -v 5 --held-out expected-held train")
    assert log.count("  also: ") == 2
    assert Path("model").read_text() == Path("expected").read_text()
    assert Path("held").read_text() == Path("expected-held").read_text()


def test_resume_after_an_interruption_does_only_the_rest():
    ring(1500).write("train")
    log, record = search("-s 5 --threads 1")
    Path("train.out").unlink()
    command = [GRID, "-s", "5", "--threads", "1", "train"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if line.startswith("[local]"))
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=HANG_SECONDS)
    finished = len(rates_in(Path("train.out").read_text()))
    resumed_log, resumed_record = search("-s 5 -resume")
    assert finished > 0
    assert resumed_log.count("[resumed]") == finished
    assert resumed_log.count("[local]") == 110 - finished
    assert resumed_record == record
    assert resumed_log.split()[-1] == log.split()[-1]


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_resume_takes_any_line_ending(ending):
    ring().write("train")
    record = search(SMALL)[1]
    Path("given").write_text(record.replace("\n", ending))
    assert search(f"{SMALL} -resume given")[0].count("[resumed]") == 9


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("log2c=5 log2g=-7 rate=80.0", "its metric"),
        ("log2c=5 rate=0.5 metric=circular-mae", "it lacks an axis"),
        ("log2c=5 log2g=-7 rate=", "no rate"),
    ],
)
def test_resume_refuses_a_line_that_it_cannot_use(line, cause):
    ring().write("train")
    Path("train.out").write_text(f"\n{line}\n")
    assert f"line 2: can't resume: {cause}" in run(GRID, "-s 5 -resume train", 1).stderr
    assert Path("train.out").read_text() == f"\n{line}\n"


@pytest.mark.parametrize(
    "other",
    [
        *("-s 6", "-t 1", "-v 3", "--folds shuffled --seed 2", "--scale", "-w1 2", "-e 0.1"),
        *("--weights weights", "--groups groups", "--ring 1,3,2,4,5,6,7,8", "feature", "label"),
    ],
)
def test_resume_refuses_the_record_of_another_search(other):
    ring().write("train")
    Path("weights").write_text("1\n" * 159 + "2\n")
    Path("groups").write_text("".join(f"{row % 7}\n" for row in range(160)))
    search(f"-s 5 {SMALL}")
    record, rows = Path("train.out").read_text(), Path("train").read_text()
    edits = {"feature": rows[:-1] + " 9:1e-9\n", "label": "21"[rows[0] != "1"] + rows[1:]}
    Path("train").write_text(edits.get(other, rows))
    options = f"-s 5 {SMALL} {'' if other in edits else other} --model model"
    for files in ("-resume", "-resume /dev/null"):
        refusal = run(GRID, f"{options} {files} train", 1).stderr
        assert "train.out: line 1: can't resume: it records a search" in refusal
    assert Path("train.out").read_text() == record
    assert not Path("model").exists()


def test_resume_allows_what_changes_no_rate():
    ring().write("train")
    search(f"-s 5,6 {SMALL}")
    Path("copy").write_text(Path("train").read_text().replace("\n", " \r\n"))
    wider = "-s 5,6,7 -log2c -1,8,3 -log2g 0,-4,-2 -m 5 --threads 1"
    log = run(GRID, f"{wider} -resume /dev/stdin copy", input=Path("train.out").read_text()).stdout
    assert (log.count("[resumed]"), log.count("[local]")) == (18, 18)


def test_records_pass_between_libsvms_script_and_ours():
    ring().write("train")
    stock_search("-log2c -1,2,3 -log2g 0,-4,-2")
    assert search(f"-resume {SMALL}")[0].count("[resumed]") == 6
    assert Path("train.out").read_text().startswith("# svm-grid")
    assert stock_search(f"-resume {SMALL}")[0].count("[resumed]") == 9


def test_a_record_that_names_no_folds_goes_on_with_shuffled_ones():
    ring().write("train")
    expected = search(f"-s 5 --folds shuffled {SMALL}")[1]
    assert expected != search(f"-s 5 --folds blocked {SMALL}")[1]
    Path("train.out").write_text(expected.splitlines(keepends=True)[0])
    search("-s 5 -log2c -1,5,3 -log2g 0,-2,-2 -resume")
    assert on_ranks(2, f"-s 5 {SMALL} -resume train").stdout.count("[local]") == 3
    assert recorded_points() == expected


def test_a_point_that_did_not_converge_is_never_chosen():
    """Two equal rows of different classes leave a nu-SVC no margin."""
    Path("train").write_text("1 1:1\n-1 1:1\n" * 10)
    options = "-s 1 -log2c null -log2g 0,1,1 --model model train"
    for resume in ("", "-resume"):
        assert "did not converge" in run(GRID, f"{resume} {options}", 1).stderr
        assert recorded_points().count(" converged=no\n") == 2
    assert not Path("model").exists()
    Path("given").write_text("log2g=0 rate=99.0 converged=no\nlog2g=1 rate=60.0\n")
    assert search("-log2c null -log2g 0,1,1 -resume given -out null")[0].endswith("\n2.0 60.0\n")


def test_a_point_that_fails_is_reported_and_never_chosen():
    ring().write("train")
    done = run(GRID, "-t 1 -d 3 -log2c 0,0,1 -log2g -2,998,1000 train")
    assert "log2g=998.0 failed" in done.stderr
    assert done.stdout.splitlines()[-1].startswith("1.0 0.25 ")


@pytest.mark.parametrize(("gammas", "warns"), [("-1,39,20", True), ("-21,19,20", False)])
def test_a_best_point_on_the_edge_gets_a_warning(gammas, warns):
    ring().write("train")
    done = run(GRID, f"-s 5 -log2c 0,0,1 -log2g {gammas} train")
    assert ("grid's edge" in done.stderr) == warns


def test_progress_shows_on_a_terminal_only():
    """The data comes late, so that a line is due however quick the training is."""
    ring().write("train")
    script = f"mkfifo pipe; {{ sleep 1; cat train; }} >pipe & {quoted(ROOT)}/svm-train -v 5 pipe"
    screen, terminal = os.openpty()
    subprocess.run(["sh", "-c", script], stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    os.write(terminal, b"\n")
    assert b"cross-validating: " in os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert run("sh", f"-c {quoted('rm pipe; ' + script)}").stderr == ""


def test_plot_is_well_formed_and_keeps_a_file_name_as_text():
    name = "a<b>&.txt"
    ring().write(name)
    best = run(GRID, f"-s 5 {SMALL} --plot grid.svg {quoted(name)}").stdout.split()[-1]
    words = "".join(ElementTree.parse("grid.svg").getroot().itertext())
    assert name in words
    assert best in words


def test_plot_tells_good_cells_apart_and_marks_one_winner():
    ring().write("train")
    rates = {(5, 0): 0.502, (5, 1): 0.501, (5, 2): 2.0, (6, 0): 0.503, (6, 1): 0.5, (6, 2): 1.9}
    lines = (f"s={s} log2c={c} rate={rate} metric=circular-mae\n" for (s, c), rate in rates.items())
    Path("given").write_text("".join(lines))
    search("-s 5,6 -log2c 0,2,1 -log2g null -resume given --plot grid.svg")
    picture = Path("grid.svg").read_text()
    greens = re.findall(r"fill='#..(..)..'><title>.*: (\S+)</title>", picture)
    by_rate = [int(green, 16) for green, _ in sorted(greens, key=lambda cell: float(cell[1]))]
    assert len(by_rate) == 6
    assert min(np.diff(by_rate)) > 20
    assert picture.count("class='winner'") == 1
    assert "Winner: 0.5 at s=6 log2c=1.0" in picture


@pytest.mark.parametrize(
    "options", ["-c 1", "-log2c null -log2g null", "-log2p 1,2,1", "-out train", "--model train"]
)
def test_refusal_leaves_the_data_alone(options):
    ring().write("train")
    before = Path("train").read_text()
    assert run(GRID, f"{options} train", 1).stderr.startswith("ERROR")
    assert Path("train").read_text() == before
