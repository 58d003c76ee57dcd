"""Runs the examples of the manual, a page at a time, and compares any output that it shows.

Blocks fenced as `sh` or `python` are run. The lines of a `text` block must be among what the page
prints, with numbers within 2%; "…" stands for any words.
"""

import os
import re
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from problems import ring
from programs import ROOT, quoted, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NUMBER = r"-?\d+(?:\.\d+)?"

# But for the demo, make is only asked whether it knows its goals, and
# Slurm's one task is this machine.
PRELUDE = f"""
set -eu
ln -s {quoted(ROOT)}/examples {quoted(ROOT)}/tools {quoted(ROOT)}/svm-{{train,predict,scale,grid}} .
make() {{ command make -C {quoted(ROOT)} -n "$@" >/dev/null; [ "$*" != "setup demo" ] || demo; }}
demo() {{ bash examples/wind/demo.sh . build/demo; }}
srun() {{ "$@"; }}
mpirun() {{ command mpirun --oversubscribe "$1" 2 "$3-mpi" "${{@:4}}"; }}
export SLURM_CPUS_PER_TASK=2 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
command make -s -C {quoted(ROOT)} -o all install PREFIX="$PWD/installed"
export PKG_CONFIG_PATH="$PWD/installed/lib/pkgconfig" LD_LIBRARY_PATH="$PWD/installed/lib"
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def is_shown(line, printed):
    words = (re.escape(word) for word in re.sub(NUMBER, "\0", line).split())
    pattern = r"\s+".join(words).replace("\0", f"({NUMBER})").replace("…", ".*?")
    numbers = pytest.approx([float(number) for number in re.findall(NUMBER, line)], rel=0.02)
    return any(
        list(map(float, found.groups())) == numbers for found in re.finditer(pattern, printed)
    )


@pytest.mark.parametrize("page", [p for p in PAGES if "```" in p.read_text()], ids=lambda p: p.stem)
def test_examples_run_and_print_what_is_shown(page):
    directions = ring(240, classes=12)
    directions = replace(directions, labels=30 * directions.labels)
    directions.part(slice(160)).write("train")
    directions.part(slice(160, None)).write("test")
    Path("examples.sh").write_text(PRELUDE + "".join(blocks(page, "sh")))
    Path("examples.py").write_text("".join(blocks(page, "python")))
    path = f"{ROOT}:{ROOT / 'build/release'}:{Path(sys.executable).parent}:{os.environ['PATH']}"
    runs = [run("bash", "examples.sh", env={"PATH": path}), run(sys.executable, "examples.py")]
    printed = "".join(done.stdout + done.stderr for done in runs)
    for line in "".join(blocks(page, "text")).splitlines():
        assert is_shown(line, printed), f"{line!r} is not in:\n{printed[-3000:]}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", sorted(ROOT.glob("man/*.1")), ids=lambda page: page.stem)
def test_man_page_has_every_option_of_the_usage(page):
    pages = [page, ROOT / "man/svm-train.1"] if page.stem == "svm-grid" else [page]
    manual = "".join(each.read_text() for each in pages).replace("\\-", "-")
    options = re.findall(r"^-[-\w]+", run(ROOT / page.stem, "--help").stdout, re.MULTILINE)
    assert options
    assert [option for option in options if option not in manual] == []
