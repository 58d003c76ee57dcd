#!/usr/bin/env bash
# demo.sh PROGRAMS WORK: forecasts the wind's direction at four horizons, from raw observations.
set -euo pipefail
export LC_ALL=C
programs=$1
work=$2
tables=$(dirname "$0")
mkdir -p "$work"

# The warnings only count the tables' gaps, so the log is shown only with a failure.
logged() {
    local log=$work/$1.log
    "$programs/$1" "${@:2}" >"$log" 2>&1 || { cat "$log" >&2; exit 1; }
}

echo
echo "Wind direction at two New York airports, 2013. Learning from January to September..."
logged svm-train --auto --label dir --period 360 --missing dir=0 \
    --time time --by station --ahead 1h,3h,6h,12h "$tables/weather.csv" "$work/wind.model"
logged svm-predict --arc 0.9 --report "$work/report.html" \
    "$tables/latest.csv" "$work/wind.model" "$work/forecast.csv"

echo "Mean error from October to December, in degrees:"
echo
awk 'BEGIN { printf "%5s %9s %10s %15s\n", "ahead", "circsvm", "no change", "90% arcs cover" }
     /^ahead / { ahead = $2 }
     /^Mean angular error = / { error = $5 }
     /^Arc coverage = / { coverage = $4 + 0 }
     /^No change = / { printf "%5s %9.1f %10.1f %14.0f%%\n", ahead, error, $4, coverage }' \
    "$work/svm-predict.log"
echo
echo "The forecasts are in $work/forecast.csv. Open $work/report.html in a browser."
