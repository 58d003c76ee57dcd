#include "cli/arguments.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1024 };

static bool is_option(const char *word)
{
    return word && word[0] == '-' && word[1] != '\0';
}

static bool is_long(const char *option)
{
    return option[1] == '-';
}

void arguments_refuse(const struct arguments *arguments, const char *cause)
{
    const char *option = arguments->option;
    if (!option)
        program_fail(arguments->program, "%s", cause);
    bool shows_value = !arguments->value || (is_long(option) && strchr(option, '='));
    program_fail(arguments->program, "%s%s%s: %s", option, shows_value ? "" : " ",
                 shows_value ? "" : arguments->value, cause);
}

void arguments_misuse(const struct arguments *arguments, const char *cause)
{
    fputs(arguments->usage, stdout);
    arguments_refuse(arguments, cause);
}

bool arguments_next(struct arguments *arguments)
{
    arguments->value = NULL;
    arguments->option = is_option(*arguments->words) ? *arguments->words++ : NULL;
    if (!arguments->option)
        return false;
    if (arguments_is_flag(arguments, "--help"))
        fputs(arguments->usage, stdout);
    else if (arguments_is_flag(arguments, "--version"))
        puts("circsvm " CSVM_VERSION);
    else
        return true;
    exit(program_finish(arguments->program));
}

bool arguments_is(const struct arguments *arguments, const char *name)
{
    const char *option = arguments->option;
    if (!is_long(name))
        return name[2] ? strcmp(option, name) == 0 : option[1] == name[1];
    return strcspn(option, "=") == strlen(name) && strncmp(option, name, strlen(name)) == 0;
}

bool arguments_is_flag(struct arguments *arguments, const char *name)
{
    if (!arguments_is(arguments, name))
        return false;
    if (is_long(name) && strchr(arguments->option, '='))
        arguments_refuse(arguments, "this option takes no value");
    return true;
}

const char *arguments_text(struct arguments *arguments)
{
    const char *equals = is_long(arguments->option) ? strchr(arguments->option, '=') : NULL;
    if (!equals && !*arguments->words)
        arguments_misuse(arguments, "this option needs a value");
    arguments->value = equals ? equals + 1 : *arguments->words++;
    return arguments->value;
}

bool parse_word(const char *word, double *number)
{
    char *end = NULL;
    *number = strtod(word, &end);
    return end != word && end[strspn(end, " \t\r\n")] == '\0' && !isnan(*number);
}

double arguments_number(struct arguments *arguments)
{
    double number = 0;
    if (!parse_word(arguments_text(arguments), &number))
        arguments_refuse(arguments, "not a number");
    return number;
}

double arguments_whole(struct arguments *arguments, double least, double most)
{
    double number = arguments_number(arguments);
    if (number < least || number > most || number != floor(number)) {
        char cause[80];
        snprintf(cause, sizeof cause, "not a whole number from %.0f to %.0f", least, most);
        arguments_misuse(arguments, cause);
    }
    return number;
}

void arguments_check(const struct arguments *arguments, csvm_status status)
{
    if (status != CSVM_OK)
        arguments_refuse(arguments, csvm_context_message(arguments->program->context));
}

double arguments_set(struct arguments *arguments, csvm_option option)
{
    struct program *program = arguments->program;
    double value = arguments_number(arguments);
    arguments_check(arguments, csvm_options_set(program->context, program->options, option, value));
    return value;
}

bool arguments_take_threads(struct arguments *arguments)
{
    if (!arguments_is(arguments, "--threads"))
        return false;
    int threads = (int)arguments_whole(arguments, 1, MOST_THREADS);
    csvm_context_set_threads(arguments->program->context, threads);
    return true;
}

bool arguments_take_ring(struct arguments *arguments)
{
    struct program *program = arguments->program;
    if (arguments_is(arguments, "--ring"))
        arguments_check(arguments, csvm_options_set_ring(program->context, program->options,
                                                         arguments_text(arguments)));
    else if (arguments_is(arguments, "--period"))
        arguments_set(arguments, CSVM_PERIOD);
    else if (arguments_is(arguments, "--sectors"))
        arguments_set(arguments, CSVM_SECTORS);
    else
        return false;
    return true;
}

const char *const *arguments_files(struct arguments *arguments, size_t least, size_t most)
{
    size_t count = 0;
    for (; arguments->words[count]; count++)
        if (is_option(arguments->words[count]))
            program_fail(arguments->program, "%s: options go first, before the files",
                         arguments->words[count]);
    if (count < least || count > most)
        arguments_misuse(arguments, count < least ? "too few arguments" : "too many arguments");
    return arguments->words;
}
