#include "table/options.h"

#include <math.h>
#include <string.h>

#include "data/presets.h"
#include "frame/cell.h"
#include "table/records.h"

struct parser {
    csvm_context *context;
    csvm_encoding *encoding;
    csvm_setting kind;
    csvm_splitter *split;
    struct pool pool;
};

/* A list is a row of CSV, so an item with a comma can be quoted. */
static bool split_list(struct parser *parser, const char *list, struct words *items)
{
    struct text row = {0};
    text_format(&row, "%s\n", list);
    *items = (struct words){0};
    bool ok = text_check(parser->context, &row) &&
              split_words(parser->context, &parser->pool, parser->split, row.bytes, row.length, ',',
                          items);
    text_free(&row);
    csvm_setting kind = parser->kind;
    bool needs_items = kind == CSVM_SET_FEATURES || kind == CSVM_SET_TIME || kind >= CSVM_SET_RING;
    return ok && (items->count > 0 || !needs_items ||
                  fail(parser->context, CSVM_BAD_OPTION, "an option's list is empty"));
}

static bool add_list(struct parser *parser, const char *column, const char *list)
{
    struct words items;
    bool is_values = setting_takes_value(parser->kind);
    bool ok = split_list(parser, list, &items);
    for (size_t i = 0; ok && i < items.count; i++)
        ok = settings_add(parser->context, parser->encoding, parser->kind,
                          is_values ? column : items.items[i], is_values ? items.items[i] : NULL);
    return ok;
}

/* "NAME:PERIOD,...", in which the items after "NAME:WORD" that have no colon are more words. */
static bool add_angles(struct parser *parser, const char *list)
{
    struct words items;
    const char *ring = NULL; /* the column whose words are being listed */
    bool ok = split_list(parser, list, &items);
    for (size_t i = 0; ok && i < items.count; i++) {
        char *item = (char *)items.items[i];
        char *colon = strrchr(item, ':');
        char *value = colon ? cell_tidy(colon + 1) : item;
        double period = cell_number(value, strlen(value));
        if (colon ? !*value || (!isnan(period) && !is_period(period)) : !ring)
            return fail(parser->context, CSVM_BAD_OPTION,
                        "{angles}: '%s' is not NAME:PERIOD, such as hour:24; NAME:compass8, "
                        "compass16, weekdays or months; or NAME:WORD,WORD,...",
                        item);
        if (colon) {
            *colon = '\0';
            ring = isnan(period) && !preset_named(value) ? item : NULL;
        }
        ok = add_list(parser, colon ? item : ring, value);
    }
    return ok;
}

static bool add_line(struct parser *parser, char *line)
{
    csvm_setting kind = parser->kind;
    char *equals = strchr(line, '=');
    if (kind == CSVM_SET_MISSING && equals) {
        *equals = '\0';
        return add_list(parser, *line ? line : NULL, equals + 1);
    }
    return kind == CSVM_SET_ANGLES ? add_angles(parser, line) : add_list(parser, NULL, line);
}

bool parse_setting(csvm_context *context, csvm_encoding *encoding, csvm_setting kind,
                   const char *text, csvm_splitter *split)
{
    if (!text)
        return true;
    if (kind == CSVM_SET_LABEL || kind == CSVM_SET_WEIGHTS || kind == CSVM_SET_GROUPS ||
        kind == CSVM_SET_BY)
        return settings_add(context, encoding, kind, text, NULL);
    if (kind >= CSVM_SET_TIME_FORMAT)
        return settings_add(context, encoding, kind, NULL, text);
    struct parser parser = {context, encoding, kind, split};
    char *rest = pool_string(context, &parser.pool, text);
    while (rest && add_line(&parser, strsep(&rest, "\n")))
        continue;
    pool_free(&parser.pool);
    return context_ok(context);
}
