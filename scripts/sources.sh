#!/bin/sh
# sources.sh FOLDER: unpacks Debian's sources of libcsv, utf8proc and Check, to be compiled for
# another system. It installs nothing.
set -eu
folder=$1
[ ! -e "$folder/unpacked" ] || exit 0
mkdir -p "$folder/lists/partial" "$folder/parts"
cd "$folder"
release=$(. /etc/os-release && echo "$VERSION_CODENAME")
# shellcheck disable=SC2016
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' "Release: $release" |
    sort -u >sources.list
apt() {
    apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" \
        -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts="$PWD/parts" "$@"
}
apt update
for package in libcsv utf8proc check; do
    apt source --download-only "$package"
    mkdir -p "$package"
    tar -xf "$package"_*.orig.tar.*z -C "$package" --strip-components=1
done
touch unpacked
