#include "table/marks.h"

#include <string.h>

#include "frame/cell.h"
#include "table/table.h"

enum { GROUP = 3, LONGEST_NUMBER = 64 };

static const char DIGITS[] = "0123456789";

static enum mark mark_of(const char *text, size_t length, const char *comma, double size)
{
    const char *mark = comma ? comma : memchr(text, '.', length);
    if (!mark) /* 999 may be a code */
        return size >= 1000 ? THOUSANDS : size >= 100 && size < 999 ? HUNDREDS : NO_MARK;
    bool may_group = text + length - mark == GROUP + 1 && size >= 1 && size < 1000 &&
                     strspn(mark + 1, DIGITS) == GROUP;
    return (comma ? COMMA : POINT) + may_group;
}

double read_marked_number(char *text, size_t length, struct marks *marks, size_t line)
{
    char *comma = memchr(text, ',', length);
    if (comma)
        *comma = '.';
    double number = cell_number(text, length);
    if (comma)
        *comma = ',';
    enum mark mark = isnan(number) ? NO_MARK : mark_of(text, length, comma, fabs(number));
    size_t first = marks->lines[mark];
    while ((first == 0 || line < first) &&
           !atomic_compare_exchange_weak(&marks->lines[mark], &first, line))
        continue;
    return number;
}

double read_grouped_number(const char *text, size_t length, char decimal_mark)
{
    char plain[LONGEST_NUMBER];
    size_t count = 0;
    bool is_whole_part = true;
    for (const char *at = text; length < LONGEST_NUMBER && *at; at++) {
        is_whole_part &= *at != decimal_mark;
        if (*at == decimal_mark || !strchr("., '", *at))
            plain[count++] = (char)(*at == decimal_mark ? '.' : *at);
        else if (!is_whole_part || at == text || strspn(at + 1, DIGITS) != GROUP ||
                 text[strspn(text, "+-")] == '0')
            return NAN;
    }
    plain[count] = '\0';
    return cell_number(plain, count);
}

static size_t first_line(const struct marks *marks, enum mark mark)
{
    size_t plain = marks->lines[mark];
    size_t grouping = marks->lines[mark + 1];
    return plain && grouping ? smaller(plain, grouping) : plain + grouping;
}

/* A mark that always has three digits after it is in doubt beside smaller whole numbers, or where
 * the other columns mark their fractions otherwise. Tabs give no hint that a comma does. */
static bool may_group(const struct table *table, const struct marks *marks, enum mark mark,
                      const bool *table_has)
{
    return marks->lines[mark + 1] && !marks->lines[mark] && !marks->lines[THOUSANDS] &&
           (marks->lines[HUNDREDS] ||
            (!table_has[mark] && (table_has[mark == POINT ? COMMA : POINT] ||
                                  (mark == COMMA && *table->separator == '\t'))));
}

bool table_judge_marks(struct table *table)
{
    csvm_context *context = table->context;
    bool table_has[MARKS] = {0};
    for (size_t c = 0; c < table->width; c++)
        for (enum mark mark = POINT; mark < MARKS; mark++)
            table_has[mark] |= table->fields[c].marks.lines[mark] != 0;
    for (size_t c = 0; c < table->width && context_ok(context); c++) {
        const struct marks *marks = &table->fields[c].marks;
        size_t point = first_line(marks, POINT);
        size_t comma = first_line(marks, COMMA);
        if (!(point && comma) && !may_group(table, marks, point ? POINT : COMMA, table_has))
            continue;
        struct text text = {0};
        if (point && comma)
            text_format(&text,
                        "numbers have both commas (line %zu) and points (line %zu), so one may "
                        "mark thousands",
                        comma, point);
        else
            text_format(&text,
                        "every %s has three digits after it, so it may mark thousands or decimals",
                        point ? "point" : "comma");
        text_format(&text, "; give %s if points mark thousands, or %s if they mark decimals",
                    spelled(context, "decimal", NULL, ",").text,
                    spelled(context, "decimal", NULL, ".").text);
        table->frame.columns[c].doubt_line = larger(point, comma);
        table->frame.columns[c].doubt =
            text_check(context, &text) ? pool_string(context, &table->frame.storage, text.bytes)
                                       : NULL;
        text_free(&text);
    }
    return context_ok(context);
}
