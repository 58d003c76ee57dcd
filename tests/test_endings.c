/* However a program is stopped, each output is the old file or the new one, and nothing is left. */
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "samples.h"
#include "shell.h"
#include "suites.h"

enum { MOMENTS = 24 };

static const int SIGNALS[] = {SIGINT, SIGKILL};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static pid_t start(const char *command, int input)
{
    const char *line = format("exec %s", command);
    signal(SIGINT, SIG_DFL); /* Check's handler would end the whole test */
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        dup2(input, STDIN_FILENO);
        execlp("sh", "sh", "-c", line, NULL);
        _exit(EXIT_FAILURE);
    }
    return child;
}

static void stop(pid_t child, int signal_number)
{
    kill(child, signal_number);
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
}

/* Few rows with many features, so that much of the time goes on writing. */
START_TEST(a_signal_at_any_moment_leaves_a_whole_model)
{
    struct sample sample = sample_draw((struct shape){.rows = 100, .columns = 2000, .classes = 2});
    sample_write(&sample, "data");
    double began = now();
    succeeds("svm-train -q data new");
    double whole = now() - began;
    for (int moment = 0; moment < MOMENTS; moment++) {
        write_file("model", "old\n");
        pid_t child = start("svm-train -q data model", STDIN_FILENO);
        usleep((useconds_t)(1.2e6 * whole * moment / MOMENTS));
        stop(child, SIGNALS[_i]);
        if (strcmp(read_file("model"), "old\n") != 0)
            require_same_file("model", "new");
    }
}
END_TEST

/* The pipe holds far less than is sent, so by then the output is open and partly written. */
START_TEST(a_signal_during_prediction_leaves_the_old_output_and_no_litter)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    write_file("out", "old\n");
    pid_t child = start("svm-predict - inputs/clean.model out", ends[0]);
    FILE *feed = fdopen(ends[1], "w");
    for (int row = 0; row < 600000; row++)
        fputs("1 1:0.5\n", feed);
    fflush(feed);
    stop(child, SIGNALS[_i]);
    fclose(feed);
    ck_assert_str_eq(succeeds("cat out; LC_ALL=C ls -A").out,
                     "old\n.stderr\n.stdout\ninputs\nmodels\nout\n");
}
END_TEST

static const char *const TO_A_FULL_DISK[] = {
    "svm-train -q inputs/clean.txt /dev/full",
    "svm-train inputs/clean.txt model >/dev/full",
    "svm-train -q -v 2 --held-out /dev/full inputs/clean.txt",
    "svm-predict inputs/clean.txt inputs/clean.model /dev/full",
    "svm-predict --report /dev/full inputs/clean.txt inputs/clean.model out",
    "svm-scale inputs/clean.txt >/dev/full",
    "svm-scale -s /dev/full inputs/clean.txt",
    "svm-grid -v 2 -out /dev/full inputs/clean.txt",
    "svm-grid -v 2 --plot /dev/full inputs/clean.txt",
    "circular-codes table 5 >/dev/full",
};

START_TEST(a_full_disk_is_an_error)
{
    require_contains(fails(TO_A_FULL_DISK[_i]).err, "can't write to");
}
END_TEST

/* With SIGPIPE ignored, as under Python or systemd, the program must notice by itself. */
START_TEST(a_closed_pipe_ends_the_program)
{
    const char *command = "yes 1 1:0.5 2>/dev/null | { trap '' PIPE; "
                          "svm-predict - inputs/clean.model -; echo $? >status; } | head -n 1";
    require_contains(succeeds(command).err, "Broken pipe");
    ck_assert_str_eq(read_file("status"), "1\n");
}
END_TEST

SUITE(endings)
{
    tcase_add_loop_test(tests, a_signal_at_any_moment_leaves_a_whole_model, 0, COUNT(SIGNALS));
    tcase_add_loop_test(tests, a_signal_during_prediction_leaves_the_old_output_and_no_litter, 0,
                        COUNT(SIGNALS));
    tcase_add_loop_test(tests, a_full_disk_is_an_error, 0, COUNT(TO_A_FULL_DISK));
    tcase_add_test(tests, a_closed_pipe_ends_the_program);
}
