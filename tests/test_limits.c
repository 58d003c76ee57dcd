/* Input past a limit is refused within a little memory and processor time, and long input
 * takes no more memory than short. */
#include <sys/resource.h>

#include "shell.h"
#include "suites.h"

#define CLAIMING(EDIT) "sed '" EDIT "' inputs/clean.model >m; svm-predict inputs/clean.txt m out"

static const struct {
    const char *command, *cause;
} EXCESSES[] = {
    {CLAIMING("s/^total_sv.*/total_sv 4000000000/"), "total_sv"},
    {CLAIMING("s/^nr_class.*/nr_class 2000000000/"), "nr_class"},
    {"printf 'svm_type one_class\\nkernel_type linear\\nnr_class 2\\ntotal_sv 1000000000\\nrho 0\\n"
     "SV\\n1 1:1\\n' >m; svm-predict inputs/clean.txt m out",
     "ends after 1 of 1000000000 rows"},
    {"echo 1 2147483648:1 >data; svm-train data", "index"},
    {"seq 5000 | sed 's/$/ 1:1/' >data; svm-train data", "4096"},
    {"svm-train -s 5 --ring 1..2000000000 inputs/clean.txt", "1440"},
    {"svm-train -s 5 --period 360 --sectors 1441 inputs/clean.txt", "1440"},
    {"svm-train /dev/zero", "longer than 256 MB"},
    {"svm-train --label y /dev/zero", "longer than 256 MB"},
    {"svm-predict inputs/clean.txt /dev/zero out", "longer than 256 MB"},
    {"svm-scale -r /dev/zero inputs/clean.txt", "longer than 256 MB"},
    {"svm-grid -resume /dev/zero inputs/clean.txt", "line 1"},
    {"svm-grid -log2c 0,1,1e-9 inputs/clean.txt", "1000"},
    {"svm-grid -s 3 -log2c 1,999,1 -log2g 1,999,1 -log2p 1,999,1 inputs/clean.txt", "1000000"},
    {"circular-codes table 2000000000", "1440"},
    {"svm-train --threads 100000 inputs/clean.txt", "1024"},
};

/* Sanitizers and emulators reserve far more addresses than they use, and are slow. */
static const char *restraint(void)
{
    return getenv("CIRCSVM_INSTRUMENTED") ? "" : "ulimit -v 800000; ulimit -t 5;";
}

START_TEST(excess_is_refused_at_once)
{
    const char *command =
        format("export OMP_NUM_THREADS=2; %s %s", restraint(), EXCESSES[_i].command);
    require_contains(fails(command).err, EXCESSES[_i].cause);
}
END_TEST

/* In kB: the most that any program has used so far. */
static long peak_memory_after(int rows)
{
    succeeds(format("awk 'BEGIN { for (; k++ < 20;) row = row \" \" k \":0.12345\"; "
                    "for (; i++ < %d;) print 1 substr(row, 1, length(row) - i %% 3) }' >data",
                    rows));
    succeeds("svm-predict -q data inputs/clean.model /dev/null");
    struct rusage usage;
    ck_assert_int_eq(getrusage(RUSAGE_CHILDREN, &usage), 0);
    return usage.ru_maxrss;
}

START_TEST(predicting_more_rows_takes_no_more_memory)
{
    long few = peak_memory_after(20000);
    ck_assert_int_le(peak_memory_after(600000), few + 2500);
}
END_TEST

SUITE(limits)
{
    tcase_add_loop_test(tests, excess_is_refused_at_once, 0, COUNT(EXCESSES));
    if (!getenv("CIRCSVM_INSTRUMENTED"))
        tcase_add_test(tests, predicting_more_rows_takes_no_more_memory);
}
