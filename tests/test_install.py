"""What the libraries export, and what `make install` and `make uninstall` leave."""

import os
import re
from pathlib import Path

import pytest
from problems import ring
from programs import ROOT, compile_client, quoted, run

PROGRAMS = [source.stem for source in ROOT.glob("*-*.c")]
INSTALLED = {
    *(f"bin/{program}" for program in PROGRAMS),
    *(f"share/man/man1/{program}.1" for program in PROGRAMS),
    *("include/svm.h", "include/csvm.h"),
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
    assert set(symbols) == {"libsvm_version", *theirs, *declared_functions(ROOT / "csvm.h")}


def make(goal, **folders):
    """The variables of a make that runs these tests must not send the files elsewhere."""
    settings = " ".join(f"{name}={quoted(folder)}" for name, folder in folders.items())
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
    assert pkg_config(staged, "--cflags --libs") == f"-I{prefix}/include -L{prefix}/lib -lsvm"
    make("uninstall", PREFIX=prefix, DESTDIR=stage)
    assert not files_in(stage)


def test_installed_programs_need_no_environment(prefix):
    ring().write("data")
    run(prefix / "bin/svm-train", "-s 5 data", env={})
    assert "Circular MAE" in run(prefix / "bin/svm-predict", "data data.model out", env={}).stdout


@pytest.mark.parametrize("compiler", ["cc", "c++"])
def test_client_links_with_the_shared_library(prefix, compiler):
    client = compile_client("both_headers.c", pkg_config(prefix, "--cflags --libs"), compiler)
    assert "[libsvm.so.4]" in run("readelf", f"-d {quoted(client)}").stdout
    printed = run(client, env={"LD_LIBRARY_PATH": prefix / "lib"}).stdout
    assert printed == f"{pkg_config(prefix, '--modversion')} 3\n"


def test_client_links_with_the_static_library(prefix):
    flags = pkg_config(prefix, "--static --cflags --libs")
    client = compile_client("both_headers.c", f"-static {flags}")
    make("uninstall", PREFIX=prefix)
    assert run(client, env={}).stdout.endswith(" 3\n")
