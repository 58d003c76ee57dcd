#!/bin/sh
# seed.sh TARGET FOLDER: starts a fuzzer's corpus from the tests' own files.
set -eu
inputs=tests/data/inputs
models=tests/data/models
folder=$2
mkdir -p "$folder"

# Each line of standard input becomes a file, followed by any that is named.
one_each() {
    count=0
    while read -r line; do
        count=$((count + 1))
        { printf '%b' "$line"; [ $# = 0 ] || head -n 14 "$1"; } >"$folder/seed$count"
    done
}

case $1 in
data) cp "$inputs"/*.txt "$models"/*.txt "$folder" ;;
model) cp "$inputs"/*.model "$models"/*.model "$folder" ;;
ranges)
    cp "$inputs"/*.range "$folder"
    printf '%s\n' 'y\n0 1\n1 4\nx\n-1 1\n1 -2 2.5\n3 0 1e3\n' | one_each
    ;;
resume) one_each <<'END' ;;
log2c=1 log2g=-1 rate=82.963\nlog2c=3.0 log2g=1.0 rate=100.0\n
s=5 log2c=-1 log2g=1 rate=0.5 metric=mse\n# a remark\ns=0 log2c=9 log2g=1 rate=1e-05 metric=mse\n
END
table)
    for table in tests/data/tables/*; do
        { echo dir; head -n 24 "$table"; } >"$folder/$(basename "$table")"
    done
    one_each "$models/table.csv" <<'END' ;;
y|||||||t|s|1h|1,2\ny,t,s,x\n10,2031-01-01T00:00Z,a,1\n20,2031-01-01T01:00Z,a,2\n9,2031-01-01T01:00Z,b,2\n50,2031-01-01 03:00+01,a,-999\n70,2031-01-01T24:00,a,\n\nnotes\n
y|||||||d,h||1,2||%d.%m.%y %H|,|x|y\nd;h;y;x\n01.02.31;1;up;1.234\n01.02.31;2;down;5,5\n01.02.31;3;up;7\n01.02.31;4;UP;7\n\n
wind|||hour:24,gust from:compass8|gust from=VRB||compass8\n
site||wind\n
hour|air temp,site||||wind\n
wind||||||N,NE,E,SE,S,SW,W,NW\nA title\n\n
air temp\nair temp;"b;c";id\r\n1,5;x;1\r\n2,5;"y""";2\r\nNA;x;3\r\n
END
options) one_each <<'END' ;;
-s 5,6 -b 1 -t 1 -d 2 -r 1 -e 0.01 -m 10 -h 0 --ring 1..4 --folds blocked --scale data
-s 3 -p 0.2 -log2p -3,1,2 -log2c null -log2g 1,-1,-0.5 -v 3 --metric mse -out null data
-s 9 --period 360 --sectors 8 --seed 3 --threads=2 --model m --plot p --held-out h -q data
-s 1 -n 0.3 -w1 2 -t 3 -resume r -svmtrain s --weights w --groups g data
--label y --features a,b --ignore c --angles h:24 --missing a=0,9 --wrap --no-scale --ring up,down,left data
END
esac
