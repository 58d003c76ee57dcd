#include "search/record_lines.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char BLANKS[] = " \t";

bool lines_open(struct record_lines *lines, struct program *program, const char *path)
{
    *lines = (struct record_lines){program, path, fopen(path, "re")};
    return lines->file != NULL;
}

void lines_close(struct record_lines *lines)
{
    fclose(lines->file);
}

void lines_refuse(struct record_lines *lines, const char *cause, const char *detail)
{
    lines_close(lines);
    program_fail(lines->program, "%s: line %zu: %s%s", lines->path, lines->number, cause, detail);
}

bool lines_next(struct record_lines *lines)
{
    if (lines->is_put_back) {
        lines->is_put_back = false;
        return true;
    }
    size_t length = 0;
    int byte = 0;
    lines->number++;
    while ((byte = getc(lines->file)) != EOF && byte != '\n' && byte != '\r') {
        if (byte == '\0' || length + 1 == sizeof lines->line)
            lines_refuse(lines, "not a line of a grid's .out file", "");
        lines->line[length++] = (char)byte;
    }
    lines->line[length] = '\0';
    if (ferror(lines->file))
        lines_refuse(lines, "can't read it: ", strerror(errno));
    int next = byte == '\r' ? getc(lines->file) : '\n';
    if (next != '\n')
        ungetc(next, lines->file);
    return byte != EOF || length > 0;
}

bool line_is_remark(const char *line)
{
    return strchr("#", line[strspn(line, BLANKS)]) != NULL;
}

/* The text after "key=" at the start of a word, or NULL. */
static const char *find_value(const char *line, const char *key)
{
    size_t length = strlen(key);
    for (const char *at = line; (at = strstr(at, key)); at++)
        if (at[length] == '=' &&
            (at == line || (unsigned char)at[-1] > '~' || strchr(BLANKS, at[-1])))
            return at + length + 1;
    return NULL;
}

bool line_has(const char *line, const char *key)
{
    return find_value(line, key) != NULL;
}

bool line_says(const char *line, const char *key, const char *value)
{
    const char *text = find_value(line, key);
    size_t length = strlen(value);
    return text && strcspn(text, BLANKS) == length && strncmp(text, value, length) == 0;
}

double line_number(const char *line, const char *key)
{
    const char *text = find_value(line, key);
    char *end = NULL;
    double number = text ? strtod(text, &end) : NAN;
    return isfinite(number) && end > text && strchr(BLANKS, *end) ? number : NAN;
}
