#!/bin/sh
# same_models.sh TOP LINUX: Windows's svm-train, on the PATH, must write the bytes that LINUX's does.
set -eu
top=$1 linux=$2 status=0
compare() {
    "$linux/svm-train" -q "$@" linux.model >log 2>&1 || { cat log; exit 1; }
    svm-train -q "$@" windows.model >log 2>&1 || { cat log; exit 1; }
    cmp -s linux.model windows.model || { echo "The models differ: svm-train $*"; status=1; }
}
head -n 1500 "$top/examples/wind/weather.csv" >weather.csv
for type in 0 1 2 3 4 5 6 7 8 9; do
    for options in "-t 0" "-t 1" "-t 3" "-t 5" "-t 6" "-b 0" "-b 1"; do
        # shellcheck disable=SC2086
        compare -s $type -n 0.2 $options "$top/tests/data/models/classes.txt"
    done
done
for options in "-s 5" "-s 5 --sectors 60" "-s 6 -b 1" "-s 9 -b 1" "-s 10 -b 1" --auto; do
    # shellcheck disable=SC2086
    compare $options --period 360 --missing dir=0 --label dir --time time --by station --ahead 6h weather.csv
done
exit $status
