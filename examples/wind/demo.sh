#!/usr/bin/env bash
# demo.sh PROGRAMS WORK: forecasts the wind's direction six hours ahead, with three methods.
set -euo pipefail
export LC_ALL=C
programs=$1
work=$2
here=$(dirname "$0")
sectors=12
# C and gamma were chosen by training on January to June and testing on July to September.
options=(-q -c 0.25 -g 0.1 --period 360 --sectors "$sectors")

rows_of_months() {
    awk -v first="$1" -v last="$2" -v label="${3:-}" -f "$here/features.awk" "$here/weather.csv"
}

print_row() {
    printf '%-24s %9s %13s %14s %9s\n' "$@"
}

# Scores "the wind stays as it is" as svm-predict scores a forecast: by sector, and by angle.
no_change() {
    rows_of_months 10 12 dir | paste -d' ' <(cut -d' ' -f1 "$work/test.raw") - | awk -v r="$sectors" '
        function apart(a, b, period) { a = (a - b + period) % period; return 2 * a > period ? period - a : a }
        function sector(angle) { return int(angle * r / 360 + 0.5) % r }
        { steps = apart(sector($1), sector($2), r); right += !steps; all += steps; arcs += apart($1, $2, 360) }
        END { printf "%.1f%% %.3f %.1f\n", 100 * right / NR, all / NR, arcs / NR }'
}

forecast() {
    local TIMEFORMAT=%2R seconds
    seconds=$({ time "$programs/svm-train" -s "$2" "${options[@]}" "$work/train" "$work/s$2.model"; } 2>&1) ||
        { echo "$seconds" >&2; exit 1; }
    "$programs/svm-predict" "$work/test" "$work/s$2.model" "$work/s$2.forecast" >"$work/s$2.scores"
    # shellcheck disable=SC2046
    print_row "$1" $(awk '/^Accuracy/ { printf "%.1f%% ", $3 } /MAE/ { printf "%.3f ", $4 }
                          /angular/ { printf "%.1f", $5 }' "$work/s$2.scores") "$seconds s"
}

mkdir -p "$work"
rows_of_months 1 9 >"$work/train.raw"
rows_of_months 10 12 >"$work/test.raw"
"$programs/svm-scale" -s "$work/ranges" "$work/train.raw" >"$work/train"
"$programs/svm-scale" -r "$work/ranges" "$work/test.raw" >"$work/test"

echo
echo "Wind direction six hours ahead at two New York airports, 2013, in $sectors sectors."
echo "Trained on $(wc -l <"$work/train") hours of January to September;" \
    "tested on $(wc -l <"$work/test") of October to December."
echo
print_row method accuracy "circular MAE" "degrees off" training
# shellcheck disable=SC2046
print_row "no change" $(no_change) -
forecast "circular SVM (-s 5)" 5
forecast "binary relevance (-s 6)" 6
forecast "one against one (-s 0)" 0
echo
echo "Circular MAE is in sectors, and lower is better. The data and models are in $work."
