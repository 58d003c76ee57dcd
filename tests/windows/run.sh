#!/bin/sh
# run.sh BUILD PROGRAM...: runs the Windows build's tests under Wine. ONLY is a pattern for their names.
set -eu
top=$PWD build=$PWD/$1
shift
export WINEPREFIX="$build/wine" WINEDEBUG=-all LC_ALL=C.UTF-8 CIRCSVM_INSTRUMENTED=1
export CIRCSVM_FOLDER="$build/folder" PATH="$build/wrapped:$PATH"
mkdir -p "$build/wrapped" "$WINEPREFIX"
for program; do
    printf '#!/bin/sh\nunset WINELOADERNOEXEC WINEPRELOADRESERVE\nexec wine "%s" "$@"\n' \
        "$build/$program.exe" >"$build/wrapped/$program"
    chmod +x "$build/wrapped/$program"
done

# One server for the whole run, since each start takes seconds.
wineserver --persistent
trap 'wineserver --kill' EXIT
wine wineboot >/dev/null 2>&1

sed -n 's/^\([a-z][^ ]*\).*/^\1\\b/p' tests/windows/skipped.txt >"$build/skipped"
passed=0 failed=0
for test in $(wine "$build/run-tests.exe" | tr -d '\r' | grep -vf "$build/skipped" | grep -E "${ONLY:-.}"); do
    rm -rf "$CIRCSVM_FOLDER" && mkdir "$CIRCSVM_FOLDER" && cd "$CIRCSVM_FOLDER"
    ln -s "$top/tests/data/inputs" "$top/tests/data/models" .
    if CIRCSVM_TEST=$test timeout 300 wine "$build/run-tests.exe" >"$build/log" 2>&1 </dev/null; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "$test: $(grep -A 3 ':[FE]:' "$build/log" || tail -n 3 "$build/log")"
    fi
    cd "$top"
done
cd "$CIRCSVM_FOLDER" && sh "$top/tests/windows/same_models.sh" "$top" "$build/linux" || failed=$((failed + 1))
echo "Under Wine: $passed passed, $failed failed"
[ "$failed" = 0 ] && [ "$passed" -gt 0 ]
