#!/bin/sh
# packages.sh check|install GOAL...
# Names, or installs, what the goals need and this machine lacks. Installing uses Debian's apt-get;
# what comes from PyPI goes under build/.
set -eu
action=$1
shift
missing=

# need PACKAGE COMMAND...: the package is missing unless the command succeeds.
need() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 || missing="$missing $package"
}

has_header() {
    echo "#include <$1>" | ${CC:-cc} -E -x c -
}

need_python() {
    need python3-venv python3 -c 'import ensurepip, venv'
}

list_system_packages() {
    case $1 in
    library)
        case ${CC:-cc} in
        *clang*) need "clang binutils" has_header pthread.h ;;
        *) need "gcc libc6-dev" has_header pthread.h ;;
        esac
        need libutf8proc-dev has_header utf8proc.h
        ;;
    build)
        list_system_packages library
        need libcsv-dev has_header csv.h
        ;;
    thorough | test-thorough | fuzz | coverage)
        list_system_packages test
        need clang command -v clang
        need libclang-rt-dev sh -c 'ls /usr/lib/llvm-*/lib/clang/*/lib/linux/libclang_rt.fuzzer-*'
        need "gcc-aarch64-linux-gnu libc6-dev-arm64-cross" command -v aarch64-linux-gnu-gcc
        need qemu-user command -v qemu-aarch64
        need gcovr command -v gcovr
        ;;
    windows | wheel-windows)
        need gcc-mingw-w64-x86-64-posix command -v x86_64-w64-mingw32-gcc-posix
        need_python
        ;;
    test-windows)
        list_system_packages windows
        need "wine wine64" command -v wine
        ;;
    test-wheel)
        need debootstrap test -x /usr/sbin/debootstrap
        need_python
        ;;
    test*)
        list_system_packages mpi
        need "check pkg-config" pkg-config --exists check
        need_python
        need locales test -f /usr/share/i18n/locales/de_DE
        # LIBSVM 3.37's library is built from PyPI; its programs and header are Debian's 3.24.
        need g++ command -v g++
        need python3-dev python3 -c 'import os, sysconfig as s; os.stat(s.get_path("include") + "/Python.h")'
        need libsvm-tools test -x /usr/bin/svm-grid
        need libsvm-dev test -f /usr/include/libsvm/svm.h
        ;;
    lint)
        list_system_packages mpi
        need clang-format command -v clang-format
        need clang-tidy command -v clang-tidy
        need "check pkg-config" pkg-config --exists check
        need_python
        ;;
    mpi)
        need "libopenmpi-dev openmpi-bin" command -v "${MPICC:-mpicc}"
        ;;
    paper | wheel | *macos)
        need_python
        ;;
    bench)
        list_system_packages mpi
        need time test -x /usr/bin/time
        need liblinear-tools command -v liblinear-train
        need libsvm-tools test -x /usr/bin/svm-grid
        need_python
        ;;
    esac
}

install_system_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "Install what Debian calls:$missing" >&2
        exit 1
    fi
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

# from_pypi FOLDER GOAL REQUIREMENT...
from_pypi() {
    folder=build/$1
    goal=$2
    shift 2
    [ "$(cat "$folder/installed" 2>/dev/null)" != "$*" ] || return 0
    if [ "$action" = check ]; then
        echo "Missing from PyPI: $*. Run: make setup $goal" >&2
        exit 1
    fi
    python3 -m venv "$folder"
    "$folder/bin/pip" install --quiet --disable-pip-version-check "$@"
    echo "$*" >"$folder/installed"
}

for goal; do
    list_system_packages "$goal"
    [ "$goal" != test-thorough ] || list_system_packages test-windows
done
if [ -n "$missing" ] && [ "$action" = check ]; then
    echo "Missing package(s), by Debian's names:$missing. Run: make setup $*" | sed 's/ thorough$/ test-thorough/; s/ build$/ all/; s/ library$/ all/; s/ mpi$/ all MPI=1/' >&2
    exit 1
fi
[ -z "$missing" ] || install_system_packages
for goal; do
    case $goal in
    test-windows | test-wheel) ;;
    test* | coverage) from_pypi test-tools test $(cat tests/requirements.txt) ;;
    paper) from_pypi paper-tools paper $(cat examples/paper/requirements.txt) ;;
    lint) from_pypi lint-tools lint $(cat scripts/lint-requirements.txt) ;;
    esac
    case $goal in
    wheel* | test-wheel) from_pypi wheel-tools wheel $(cat scripts/wheel-requirements.txt) ;;
    esac
    case $goal in
    *macos | test-thorough) from_pypi zig-tools macos ziglang ;;
    esac
done
