#include "shell.h"

#include "workplace.h"

static struct printed run(const char *command, int expected)
{
    int status = workplace_run(format("{ %s\n} </dev/null >.stdout 2>.stderr", command));
    struct printed printed = {read_file(".stdout"), read_file(".stderr")};
    require(status == expected, "%s: exit %d, not %d: %.900s", command, status, expected,
            printed.err);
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
