#include "base/spelling.h"

#include <string.h>

#include "base/number.h"

enum { LONGEST_FORMAT = 2048, LONGEST_MENTION = 64, LONGEST_ARGUMENT = 400 };

/* A percent sign is plain too, so that a value that is still a format stays one. */
static const char PLAIN_IN_SHELLS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-.,:=/%";
static const char QUOTED_QUOTE[] = "'\\''";

static void add_for_shell(char *to, const char *end, const char *argument)
{
    bool is_plain = *argument && argument[strspn(argument, PLAIN_IN_SHELLS)] == '\0';
    to = stpcpy(to, is_plain ? " " : " '");
    for (; *argument && to + sizeof QUOTED_QUOTE + 1 < end; argument++)
        to = stpcpy(to, *argument == '\'' ? QUOTED_QUOTE : (char[]){*argument, '\0'});
    stpcpy(to, is_plain ? "" : "'");
}

static struct spelled on_command_line(const char *option, const char *column, const char *value)
{
    struct spelled result;
    char argument[LONGEST_ARGUMENT];
    const char *link = !column || !value ? "" : strcmp(option, "angles") == 0 ? ":" : "=";
    int length =
        portable_format(result.text, LONGEST_MENTION, "%s%.60s", option[1] ? "--" : "-", option);
    portable_format(argument, sizeof argument, "%s%s%s", column ? column : "", link,
                    value ? value : "");
    if (column || value)
        add_for_shell(result.text + length, result.text + sizeof result.text, argument);
    return result;
}

struct spelled spelled(const csvm_context *context, const char *option, const char *column,
                       const char *value)
{
    context = context->root ? context->root : context;
    if (!context->speller)
        return on_command_line(option, column, value);
    struct spelled result = {""};
    context->speller(context->speller_user, option, column, value, result.text, sizeof result.text);
    return result;
}

void first_option_in(const char *format, char *name, size_t size)
{
    const char *start = strchr(format, '{');
    start = start ? start + 1 : "";
    portable_format(name, size, "%.*s", (int)strcspn(start, " }"), start);
}

void spell_vformat(const csvm_context *context, char *text, size_t size, const char *format,
                   va_list details)
{
    char whole[LONGEST_FORMAT + sizeof(struct spelled)];
    char *to = whole;
    while (*format && to < whole + LONGEST_FORMAT) {
        const char *end = *format == '{' ? strchr(format, '}') : NULL;
        if (!end) {
            *to++ = *format++;
            continue;
        }
        char mention[LONGEST_MENTION];
        portable_format(mention, sizeof mention, "%.*s", (int)(end - format - 1), format + 1);
        char *value = strchr(mention, ' ');
        if (value)
            *value++ = '\0';
        to = stpcpy(to, spelled(context, mention, NULL, value).text);
        format = end + 1;
    }
    *to = '\0';
    portable_vformat(text, size, whole, details);
}
