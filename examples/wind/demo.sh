#!/usr/bin/env bash
# demo.sh PROGRAMS WORK: forecasts the wind's direction six hours ahead, with three methods.
set -euo pipefail
export LC_ALL=C
programs=$1
work=$2
weather=$(dirname "$0")/weather.csv
sectors=12
# C and gamma are those that the tutorial finds, on the training months alone.
options=(-q -c 0.125 -g 0.0625 --label dir_in_6h --period 360 --sectors "$sectors"
    --ignore month,day --angles hour:24,dir:360,dir_3h_ago:360
    --missing dir_in_6h=0 --missing dir=0 --missing dir_3h_ago=0)

print_row() {
    printf '%-24s %9s %13s %14s %9s\n' "$@"
}

# Scores "the wind stays as it is" as svm-predict scores a forecast: by sector, and by angle.
no_change() {
    awk -F, -v r="$sectors" '
        function apart(a, b, period) { a = (a - b + period) % period; return 2 * a > period ? period - a : a }
        function sector(angle) { return int(angle * r / 360 + 0.5) % r }
        NR > 1 { n++; steps = apart(sector($11), sector($12), r); right += !steps; all += steps
                 arcs += apart($11, $12, 360) }
        END { printf "%.1f%% %.3f %.1f\n", 100 * right / n, all / n, arcs / n }' "$work/later.csv"
}

# The warnings only count the table's gaps, so they are shown only with a failure.
quietly() {
    "$@" 2>"$work/warnings" || { cat "$work/warnings" >&3; exit 1; }
}
exec 3>&2

forecast() {
    local TIMEFORMAT=%2R model=$work/s$2.model
    { time quietly "$programs/svm-train" -s "$2" "${options[@]}" "$work/past.csv" "$model"; } 2>"$work/time"
    quietly "$programs/svm-predict" --report "$work/s$2.html" "$work/later.csv" "$model" \
        "$work/s$2.csv" >"$work/scores"
    # shellcheck disable=SC2046
    print_row "$1" $(awk '/^Accuracy/ { printf "%.1f%% ", $3 } /MAE/ { printf "%.3f ", $4 }
                          /angular/ { printf "%.1f", $5 }' "$work/scores") "$(cat "$work/time") s"
}

mkdir -p "$work"
awk -F, 'NR == 1 || $2 <= 9' "$weather" >"$work/past.csv"
# "No change" needs a direction both now and later, so calms and gaps are not tested.
awk -F, 'NR == 1 || $2 > 9 && $11 + 0 > 0 && $12 + 0 > 0' "$weather" >"$work/later.csv"

echo
echo "Wind direction six hours ahead at two New York airports, 2013, in $sectors sectors."
echo "Trained on January to September; tested on $(($(wc -l <"$work/later.csv") - 1)) hours of October to December."
echo
print_row method accuracy "circular MAE" "degrees off" training
# shellcheck disable=SC2046
print_row "no change" $(no_change) -
forecast "circular SVM (-s 5)" 5
forecast "binary relevance (-s 6)" 6
forecast "one against one (-s 0)" 0
echo
echo "Circular MAE is in sectors, and lower is better."
echo "Open $work/s5.html in a browser for the circular SVM's report."
