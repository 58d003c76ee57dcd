#include "shell.h"

#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

static bool prepend(const char *variable, const char *first)
{
    const char *rest = getenv(variable);
    char *value = NULL;
    if (asprintf(&value, "%s:%s", first, rest ? rest : "") < 0)
        return false;
    bool ok = setenv(variable, value, 1) == 0;
    free(value);
    return ok;
}

bool shell_find_programs(void)
{
    const char *folder = getenv("CIRCSVM_PROGRAMS");
    if (!folder || *folder != '/')
        return false;
    char trainer[PATH_MAX];
    snprintf(trainer, sizeof trainer, "%s/svm-train", folder);
    /* A sanitizer's usual exit status is 1, which would pass for a refusal. */
    return access(trainer, X_OK) == 0 && prepend("PATH", folder) &&
           prepend("ASAN_OPTIONS", "exitcode=99") && prepend("UBSAN_OPTIONS", "exitcode=99");
}

static struct printed run(const char *command, int expected)
{
    int status = system(format("{ %s\n} </dev/null >.stdout 2>.stderr", command));
    struct printed printed = {read_file(".stdout"), read_file(".stderr")};
    require(WIFEXITED(status) && WEXITSTATUS(status) == expected, "%s: exit %d, not %d: %.900s",
            command, WIFEXITED(status) ? WEXITSTATUS(status) : -1, expected, printed.err);
    /* The status of a pipeline is only that of its last program. */
    require(!strstr(printed.err, "Sanitizer") && !strstr(printed.err, "runtime error"),
            "%s: %.900s", command, printed.err);
    return printed;
}

struct printed succeeds(const char *command)
{
    return run(command, 0);
}

struct printed fails(const char *command)
{
    return run(command, 1);
}

void require_same_file(const char *path, const char *other)
{
    require(strcmp(read_file(path), read_file(other)) == 0, "%s differs from %s", path, other);
}

double next_number(const char **text)
{
    char *end = NULL;
    double number = strtod(*text, &end);
    require(end != *text, "no number at \"%.80s\"", *text);
    *text = end;
    return number;
}

double number_after(const char *text, const char *phrase)
{
    require_contains(text, phrase);
    const char *rest = strstr(text, phrase) + strlen(phrase);
    return next_number(&rest);
}

static bool starts_number(const char *text)
{
    text += *text == '-';
    return *text >= '0' && *text <= '9';
}

void require_similar_text(const char *text, const char *expected, double tolerance)
{
    while (*text || *expected) {
        if (starts_number(text) && starts_number(expected)) {
            double number = next_number(&text);
            double expected_number = next_number(&expected);
            require_near(number, expected_number, tolerance);
        } else {
            require(*text == *expected, "\"%.80s\" should be \"%.80s\"", text, expected);
            text++;
            expected++;
        }
    }
}
