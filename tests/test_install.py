"""What the libraries export, and what `make install` and `make uninstall` leave."""

import os
import re
import sys
from pathlib import Path

import pytest
from problems import ring
from programs import ROOT, compile_client, quoted, run

PROGRAMS = [source.stem for source in ROOT.glob("*-*.c")]
HEADERS = [ROOT / "svm.h", *ROOT.glob("csvm*.h")]
INSTALLED = {
    *(f"bin/{program}" for program in PROGRAMS),
    *(f"share/man/man1/{program}.1" for program in PROGRAMS),
    *(f"include/{header.name}" for header in HEADERS),
    *(f"share/circsvm/{tool.name}" for tool in ROOT.glob("tools/*.py")),
    *("bin/svm-checkdata", "bin/svm-easy", "bin/svm-subset"),
    *("lib/libsvm.so.4", "lib/libsvm.so", "lib/libsvm.a", "lib/pkgconfig/circsvm.pc"),
}


def declared_functions(header):
    code = run("cc", f"-E -P {quoted(header)}").stdout
    return set(re.findall(r"\b(c?svm_\w+)\(", re.sub(r"typedef[^;]*;", "", code)))


@pytest.mark.parametrize(("library", "table"), [("libsvm.so.4", "-D"), ("libsvm.a", "-g")])
def test_exports_are_libsvms_and_our_headers(library, table):
    symbols = run("nm", f"{table} --defined-only -j {quoted(ROOT / library)}").stdout.split()
    theirs = declared_functions("/usr/include/libsvm/svm.h")
    assert len(theirs) == 19
    ours = {name for header in HEADERS for name in declared_functions(header)}
    assert {name for name in ours if name.startswith("svm_")} == theirs
    assert set(symbols) == {"libsvm_version", *ours}


def make(goal, **variables):
    """The variables of a make that runs these tests must not send the files elsewhere."""
    variables = {"LDCONFIG": "", **variables}
    settings = " ".join(f"{name}={quoted(value)}" for name, value in variables.items())
    run("make", f"-C {quoted(ROOT)} -o all {goal} {settings}", env={"PATH": os.environ["PATH"]})


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def pkg_config(prefix, query):
    env = {"PATH": os.environ["PATH"], "PKG_CONFIG_LIBDIR": prefix / "lib/pkgconfig"}
    return run("pkg-config", f"{query} circsvm", env=env).stdout.strip()


@pytest.fixture
def prefix(tmp_path):
    folder = tmp_path / "a prefix"
    make("install", PREFIX=folder)
    return folder


def test_uninstall_removes_what_was_installed_and_no_more(prefix):
    assert files_in(prefix) == INSTALLED
    (prefix / "bin/svm-other").touch()
    make("uninstall", PREFIX=prefix)
    assert files_in(prefix) == {"bin/svm-other"}


def test_destdir_stages_the_files_and_is_not_recorded(tmp_path):
    prefix, stage = tmp_path / "final", tmp_path / "a stage"
    staged = stage / prefix.relative_to("/")
    make("install", PREFIX=prefix, DESTDIR=stage)
    assert not prefix.exists()
    assert files_in(staged) == INSTALLED
    assert (staged / "lib/libsvm.so").readlink() == Path("libsvm.so.4")
    assert pkg_config(staged, "--cflags --libs") == (
        f"-I{prefix}/include -L{prefix}/lib -Wl,-rpath,{prefix}/lib -lsvm"
    )
    make("uninstall", PREFIX=prefix, DESTDIR=stage)
    assert not files_in(stage)


def test_installed_programs_need_no_environment(prefix):
    ring().write("data")
    run(prefix / "bin/svm-train", "-s 5 data", env={})
    assert "Circular MAE" in run(prefix / "bin/svm-predict", "data data.model out", env={}).stdout


def test_installed_tools_find_the_installed_programs_and_library(prefix):
    ring().write("data")
    tools = {name: quoted(prefix / f"bin/svm-{name}") for name in ("checkdata", "easy", "subset")}
    assert run(sys.executable, f"{tools['checkdata']} data", env={}).stdout == "No error.\n"
    run(sys.executable, f"{tools['subset']} data 40 few", env={})
    run(sys.executable, f"{tools['easy']} few", env={})
    assert Path("few.model").exists()
    make("uninstall", PREFIX=prefix)
    assert not files_in(prefix)


def test_the_loaders_cache_is_refreshed_once_the_library_is_there(tmp_path):
    make("install", PREFIX=tmp_path, LDCONFIG=f"cp {tmp_path}/lib/libsvm.so.4 {tmp_path}/seen")
    assert (tmp_path / "seen").exists()


@pytest.mark.parametrize("compiler", ["cc", "c++"])
def test_client_links_with_the_shared_library(prefix, compiler):
    client = compile_client("both_headers.c", pkg_config(prefix, "--cflags --libs"), compiler)
    assert "[libsvm.so.4]" in run("readelf", f"-d {quoted(client)}").stdout
    printed = run(client, env={}).stdout
    assert printed == f"{pkg_config(prefix, '--modversion')} 3\n"


def test_client_links_with_the_static_library(prefix):
    flags = pkg_config(prefix, "--static --cflags --libs")
    client = compile_client("both_headers.c", f"-static {flags}")
    make("uninstall", PREFIX=prefix)
    assert run(client, env={}).stdout.endswith(" 3\n")
