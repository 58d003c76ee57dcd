#!/bin/sh
# Fails if a folder includes one above it, or a program reaches past csvm.h.
status=0
allowed=
for layer in port base data simd kernel model solver squares learn select tune io frame table compat api; do
    allowed="$allowed|$layer"
    grep -nE '#include "[a-z]+/' src/"$layer"/* | grep -vE "\"(${allowed#|})/" && status=1
done
grep -nE '#include "[a-z]+/' src/cli/* | grep -vE '"(port|cli)/'  && status=1
grep -nE '#include "[a-z]+/' src/search/* src/report/* svm-*.c circular-codes.c |
    grep -vE '"(port|cli|search|report)/' && status=1
exit $status
