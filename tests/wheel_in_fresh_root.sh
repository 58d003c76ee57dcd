#!/bin/sh
# wheel_in_fresh_root.sh FOLDER WHEEL: installs and runs the wheel in a Debian root that has only
# Python in it. Its dependencies are fetched outside, so that the root needs no network.
set -eu
root=$1 wheel=$2
if [ ! -e "$root/made" ]; then
    release=$(. /etc/os-release && echo "$VERSION_CODENAME")
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' "Release: $release" | head -n 1)
    debootstrap --variant=minbase --include=python3-venv "$release" "$root" "$mirror" >/dev/null
    touch "$root/made"
fi
version=$(chroot "$root" python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')
rm -rf "$root/trial" "$root"/wheels/circsvm-*
build/wheel-tools/bin/pip download -q --only-binary :all: --python-version "$version" -d "$root/wheels" "$wheel"
mkdir "$root/trial"
cp tests/data/models/classes.txt tests/data/models/table.csv tests/use_wheel.py "$root/trial"
env -i "$(command -v chroot)" "$root" /bin/sh -ec 'cd /trial
    export PATH=/trial/venv/bin:/usr/bin:/bin
    if command -v cc || ls /usr/lib/*/libcsv* /usr/lib/*/libutf8proc* 2>/dev/null; then exit 1; fi
    python3 -m venv venv
    pip install -q --no-compile --no-index --find-links /wheels circsvm
    python use_wheel.py'
