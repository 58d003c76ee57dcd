"""The scripts in tools/, run from a folder that is not the project's."""

import sys
from collections import Counter
from pathlib import Path

import pytest
from problems import ring
from programs import DEBIAN, ROOT, quoted, run

SMALL = "-log2c -1,5,3 -log2g 0,-4,-2"


def tool(name, arguments, status=0):
    return run(ROOT / "tools" / name, arguments, status)


def test_grid_prints_what_svm_grid_does():
    ring().write("train")
    assert tool("grid.py", "-s 5 train").stdout == run(ROOT / "svm-grid", "-s 5 train").stdout


@pytest.mark.parametrize(("ranges", "keys"), [(SMALL, "cg"), ("-log2g null", "c")])
def test_find_parameters_returns_the_last_line(ranges, keys):
    ring().write("train")
    code = f"import grid; print(grid.find_parameters('train', '-s 6 {ranges}'))"
    env = {"PYTHONPATH": ROOT / "tools"}
    *_, best, returned = run(sys.executable, f"-c {quoted(code)}", env=env).stdout.splitlines()
    *values, rate = map(float, best.split())
    assert returned == str((rate, dict(zip(keys, values, strict=True))))


@pytest.mark.parametrize("options", ["", "-s 5"])
def test_easy_scales_tunes_and_predicts(options):
    problem = ring(240)
    problem.part(slice(160)).write("T")
    problem.part(slice(160, None)).write("U")
    lines = tool("easy.py", f"{options} T U").stdout.splitlines()
    made = {"T.scale", "T.range", "T.scale.out", "T.model", "U.scale", "U.predict"}
    assert {path.name for path in Path().iterdir()} == {"T", "U", *made}
    assert Path("U.scale").read_text() == run(DEBIAN / "svm-scale", "-r T.range U").stdout
    assert lines[:2] == ["Scaling training data...", "Cross validation..."]
    assert float(lines[7].split()[2].rstrip("%")) > 75
    assert lines[-1] == "Output prediction: U.predict"


def test_subset_keeps_shares_and_order_and_loses_no_line():
    lines = [f"{label} 1:{row}\n" for row, label in enumerate([1, 2, 1, 1, 3] * 20)]
    Path("data").write_text("".join(lines))
    tool("subset.py", "data 20 subset rest")
    subset, rest = (Path(name).read_text().splitlines(True) for name in ("subset", "rest"))
    assert Counter(line[0] for line in subset) == {"1": 12, "2": 4, "3": 4}
    assert subset == [line for line in lines if line not in rest]
    assert len(rest) == 80
    assert len(tool("subset.py", "-s 1 data 7").stdout.splitlines()) == 7
    tool("subset.py", "data 2", status=255)
    tool("subset.py", "data 20 data", status=1)
    assert Path("data").read_text() == "".join(lines)


def test_checkdata_lists_every_faulty_line():
    Path("good").write_text("1 1:1\n\n# a remark\n2 2:1 1:3")
    Path("bad").write_text("1 1:1\n2 1:x\n3 1:1\n1 1:1 1:2\nnan 1:1\n")
    assert tool("checkdata.py", "good").stdout == "No error.\n"
    report = tool("checkdata.py", "bad", status=1).stdout.splitlines()
    assert [line.partition(":")[0] for line in report[:-1]] == ["line 2", "line 4", "line 5"]
    assert report[-1] == "Found 3 lines with error."
