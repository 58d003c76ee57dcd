#!/bin/sh
# arm_libraries.sh ROOT: unpacks Debian's aarch64 builds of Check, libcsv and utf8proc, and installs nothing.
set -eu
root=$1
[ ! -e "$root/unpacked" ] || exit 0
mkdir -p "$root/lists/partial"
cd "$root"
touch status
apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" \
        -o Dir::State::Lists="$root/lists" -o Dir::State::Status="$root/status" -o Dir::Cache="$root" "$@"
}
apt update
apt download check libsubunit0 libsubunit-dev libcsv3 libcsv-dev libutf8proc-dev
for archive in *.deb; do
    dpkg-deb --extract "$archive" .
done
touch unpacked
