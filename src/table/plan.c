#include "table/plan.h"

#include <string.h>

#include "base/number.h"
#include "data/presets.h"
#include "model/types.h"
#include "table/records.h"

enum use { UNSAID, ASKED_FOR, IGNORED };

/* What the options say of one column. */
struct wish {
    enum use use;
    struct column column;
};

struct planner {
    csvm_context *context;
    struct table *table;
    const csvm_table *request;
    struct wish *wishes; /* by position */
};

/* An option's list is a row of CSV, so a name with a comma can be quoted. */
static bool split_list(const struct planner *planner, const char *list, size_t length,
                       struct words *words)
{
    struct text row = {0};
    text_format(&row, "%.*s\n", (int)length, list ? list : "");
    *words = (struct words){0};
    bool ok = text_check(planner->context, &row) &&
              split_words(planner->context, &planner->table->storage, planner->request->split,
                          row.bytes, row.length, ',', words);
    text_free(&row);
    return ok;
}

static bool split_option(const struct planner *planner, const char *list, struct words *words)
{
    return split_list(planner, list, list ? strlen(list) : 0, words);
}

static struct wish *wish_for(const struct planner *planner, const char *name)
{
    size_t position = 0;
    return table_require(planner->table, name, &position) ? &planner->wishes[position] : NULL;
}

static bool mark_columns(const struct planner *planner, const char *list, enum use use)
{
    struct words names;
    bool ok = split_option(planner, list, &names);
    for (size_t i = 0; ok && i < names.count; i++) {
        struct wish *wish = wish_for(planner, names.items[i]);
        if ((ok = wish != NULL))
            wish->use = use;
    }
    return ok;
}

static struct words words_of_preset(const csvm_preset *preset)
{
    return (struct words){(const char **)preset->words, preset->count};
}

static bool take_angle(const struct planner *planner, char *item)
{
    char *colon = strrchr(item, ':');
    const char *kind = colon ? cell_tidy(colon + 1) : "";
    const csvm_preset *preset = preset_named(kind);
    double period = 0;
    if (!colon || (!preset && (*parse_number(kind, &period) != '\0' || !is_period(period))))
        return fail(planner->context, CSVM_BAD_OPTION,
                    "--angles %s: not NAME:PERIOD, such as hour:24, or NAME:compass8, compass16, "
                    "weekdays or months",
                    item);
    *colon = '\0';
    struct wish *wish = wish_for(planner, item);
    if (!wish)
        return false;
    if (wish->use == IGNORED || wish->column.period > 0)
        return fail(planner->context, CSVM_BAD_OPTION, "--angles: '%s' is %s", item,
                    wish->use == IGNORED ? "ignored" : "listed twice");
    wish->use = ASKED_FOR;
    wish->column.period = !preset              ? period
                          : preset->period > 0 ? preset->period
                                               : (double)preset->count;
    wish->column.words = preset ? words_of_preset(preset) : (struct words){0};
    return true;
}

static bool take_angles(const struct planner *planner)
{
    struct words items;
    bool ok = split_option(planner, planner->request->angles, &items);
    for (size_t i = 0; ok && i < items.count; i++)
        ok = take_angle(planner, (char *)items.items[i]);
    return ok;
}

/* "NAME=CODE,CODE...", whose codes add to any that the column has. */
static bool take_codes(const struct planner *planner, const char *line, size_t length)
{
    struct pool *pool = &planner->table->storage;
    const char *equals = memchr(line, '=', length);
    if (!equals)
        return fail(planner->context, CSVM_BAD_OPTION,
                    "--missing %.*s: not NAME=CODES, such as dir=0,999,VRB", (int)length, line);
    struct words more;
    char *name = pool_copy(planner->context, pool, line, (size_t)(equals + 1 - line), 1);
    if (!name || !split_list(planner, equals + 1, length - (size_t)(equals + 1 - line), &more))
        return false;
    name[equals - line] = '\0';
    struct wish *wish = wish_for(planner, cell_tidy(name));
    struct words *codes = wish ? &wish->column.missing : NULL;
    const char **items =
        codes ? pool_take(planner->context, pool, codes->count + more.count, sizeof *items) : NULL;
    for (size_t i = 0; items && i < codes->count + more.count; i++)
        items[i] = i < codes->count ? codes->items[i] : more.items[i - codes->count];
    if (items)
        *codes = (struct words){items, codes->count + more.count};
    return items != NULL;
}

static bool take_missing(const struct planner *planner)
{
    for (const char *line = planner->request->missing, *end = NULL; line;
         line = end ? end + 1 : NULL) {
        end = strchr(line, '\n');
        if (!take_codes(planner, line, end ? (size_t)(end - line) : strlen(line)))
            return false;
    }
    return true;
}

static bool take_word_ring(const struct planner *planner, struct column *label, csvm_ring *ring)
{
    const csvm_preset *preset = preset_named(planner->request->ring);
    label->period = preset ? preset->period : 0;
    if (preset)
        label->words = words_of_preset(preset);
    else if (!split_option(planner, planner->request->ring, &label->words))
        return false;
    if (label->words.count < CSVM_SMALLEST_RING || label->words.count > CSVM_LARGEST_RING)
        return fail(planner->context, CSVM_BAD_OPTION,
                    "--ring: list from 3 to 1440 classes, or give compass8, compass16, weekdays or "
                    "months");
    *ring = (csvm_ring){.size = (int)label->words.count, .period = label->period};
    for (size_t place = 0; place < label->words.count; place++) {
        ring->labels[place] = column_value(label, place);
        if (!*label->words.items[place])
            return fail(planner->context, CSVM_BAD_OPTION, "--ring: a class has no name");
    }
    return true;
}

static bool add_label_field(const struct planner *planner, const char *name, csvm_options *options)
{
    size_t position = table_position(planner->table, name);
    struct wish *wish = &planner->wishes[position];
    if (wish->use != UNSAID)
        return fail(planner->context, CSVM_BAD_OPTION,
                    "'%s' is the label, so it cannot be in --features, --ignore or --angles; its "
                    "period is --period",
                    name);
    struct column column = {name, options->period, .missing = wish->column.missing};
    if (planner->request->ring && !take_word_ring(planner, &column, &options->ring))
        return false;
    column.wraps = planner->request->wraps && column.period > 0;
    wish->use = IGNORED;
    bool is_open = options->period == 0 && options->ring.size == 0;
    return table_add_field(planner->table, position, column, is_open ? MOST_CLASSES : 0) != NULL;
}

/* Leaves `*field` NULL if the name is no column's. */
static bool add_side_field(const struct planner *planner, const char *name, size_t most_words,
                           struct field **field)
{
    struct table *table = planner->table;
    size_t position = name ? table_position(table, name) : NO_POSITION;
    if (position == NO_POSITION)
        return true;
    if (!table_require(table, name, &position))
        return false;
    struct wish *wish = &planner->wishes[position];
    struct column column = {table->names.items[position], .missing = wish->column.missing};
    wish->use = wish->use == UNSAID ? IGNORED : wish->use;
    return (*field = table_add_field(table, position, column, most_words)) != NULL;
}

static bool add_feature_field(const struct planner *planner, size_t position, struct plan *plan)
{
    struct table *table = planner->table;
    struct wish *wish = &planner->wishes[position];
    const char *name = wish->column.name = table->names.items[position];
    if (wish->use == IGNORED || (wish->use == UNSAID && planner->request->features))
        return wish->column.missing.count == 0 || table->field_at[position] ||
               fail(planner->context, CSVM_BAD_OPTION, "--missing: '%s' is not used", name);
    if (*name && !table_require(table, name, &position))
        return false;
    wish->column.wraps = planner->request->wraps && wish->column.period > 0;
    plan->is_asked_for[plan->feature_count] = wish->use == ASKED_FOR;
    plan->features[plan->feature_count] = table_add_field(
        table, position, wish->column, wish->column.period > 0 ? 0 : MOST_CATEGORIES);
    return plan->features[plan->feature_count++] != NULL;
}

static bool add_fields(const struct planner *planner, const char *label, csvm_options *options,
                       struct plan *plan)
{
    enum { OTHER_FIELDS = 3 };
    struct table *table = planner->table;
    size_t width = table->names.count;
    plan->features = pool_take(planner->context, &table->storage, width, sizeof(void *));
    plan->is_asked_for = pool_take(planner->context, &table->storage, width, sizeof(bool));
    bool ok = table_reserve_fields(table, width + OTHER_FIELDS) &&
              add_label_field(planner, label, options) &&
              add_side_field(planner, planner->request->weights, 0, &plan->weights) &&
              add_side_field(planner, planner->request->groups, MOST_ROWS, &plan->groups);
    if (ok && plan->groups)
        plan->groups->is_verbatim = true;
    for (size_t position = 0; ok && position < width; position++)
        ok = add_feature_field(planner, position, plan);
    table->skips_unlabelled = true;
    return ok;
}

static bool check_request(csvm_context *context, const csvm_table *request,
                          const csvm_options *options)
{
    if (!request->label || !request->split)
        return fail(context, CSVM_BAD_OPTION, "a table needs a label and a splitter");
    if (request->features && request->ignore)
        return fail(context, CSVM_BAD_OPTION, "--features and --ignore cannot go together");
    return !request->wraps || request->angles || options->period > 0 ||
           fail(context, CSVM_BAD_OPTION, "--wrap needs --period or --angles");
}

bool plan_table(csvm_context *context, struct table *table, struct source *source,
                const csvm_table *request, csvm_options *options, struct plan *plan)
{
    *table = (struct table){0};
    *plan = (struct plan){0};
    struct pool pool = {0};
    char *name = check_request(context, request, options)
                     ? pool_string(context, &pool, request->label)
                     : NULL;
    const char *label = name ? cell_tidy(name) : NULL;
    bool ok =
        label && table_open(context, table, source, request->split, (struct words){&label, 1}, 2);
    pool_adopt(&table->storage, &pool);
    struct planner planner = {context, table, request, NULL};
    return ok &&
           (planner.wishes = pool_take_zeroed(context, &table->storage, table->names.count,
                                              sizeof *planner.wishes)) &&
           mark_columns(&planner, request->features, ASKED_FOR) &&
           mark_columns(&planner, request->ignore, IGNORED) && take_angles(&planner) &&
           take_missing(&planner) && add_fields(&planner, label, options, plan);
}
