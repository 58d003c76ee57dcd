#include "frame/settings.h"

#include <math.h>
#include <string.h>

#include "data/columns.h"
#include "frame/cell.h"

bool setting_takes_column(csvm_setting kind)
{
    return kind <= CSVM_SET_ANGLES;
}

bool setting_takes_value(csvm_setting kind)
{
    return kind >= CSVM_SET_MISSING && kind <= CSVM_SET_DECIMAL;
}

static bool check_setting(csvm_context *context, csvm_setting kind, const char *column,
                          const char *value)
{
    if ((unsigned)kind > CSVM_SET_LATE_LABELS || setting_takes_value(kind) != (value != NULL) ||
        (kind != CSVM_SET_MISSING && setting_takes_column(kind) != (column != NULL)))
        return fail(context, CSVM_BAD_OPTION, "setting %d does not take this column and value",
                    kind);
    if (kind == CSVM_SET_AHEAD && !(duration_of(value, 1) > 0))
        return fail(context, CSVM_BAD_OPTION,
                    "{ahead}: '%s' is neither a time such as 6h, in ms, s, m, h or d, nor a number "
                    "of steps",
                    value);
    if (kind == CSVM_SET_LAGS && isnan(duration_of(value, 1)))
        return fail(
            context, CSVM_BAD_OPTION,
            "{lags}: '%s' is neither a time such as 3h, in ms, s, m, h or d, nor a number of steps",
            value);
    if (kind == CSVM_SET_DECIMAL && strcmp(value, ".") != 0 && strcmp(value, ",") != 0)
        return fail(context, CSVM_BAD_OPTION, "{decimal}: '%s' is neither a point nor a comma",
                    value);
    return true;
}

static const char *tidy_copy(csvm_context *context, struct pool *pool, const char *text)
{
    char *copy = text ? pool_string(context, pool, text) : NULL;
    return copy ? cell_tidy(copy) : NULL;
}

bool settings_add(csvm_context *context, csvm_encoding *encoding, csvm_setting kind,
                  const char *column, const char *value)
{
    struct setting given = {kind, tidy_copy(context, &encoding->storage, column),
                            tidy_copy(context, &encoding->storage, value),
                            column ? pool_string(context, &encoding->storage, column) : NULL};
    struct setting *setting =
        context_ok(context) && check_setting(context, kind, given.column, given.value)
            ? pool_copy(context, &encoding->storage, &given, 1, sizeof given)
            : NULL;
    if (!setting)
        return false;
    *(encoding->last ? &encoding->last->next : &encoding->first) = setting;
    encoding->last = setting;
    return true;
}

static const struct setting *seek(const struct setting *setting, csvm_setting kind)
{
    while (setting && setting->kind != kind)
        setting = setting->next;
    return setting;
}

const struct setting *first_setting(const csvm_encoding *encoding, csvm_setting kind)
{
    return seek(encoding ? encoding->first : NULL, kind);
}

const struct setting *next_setting(const struct setting *setting)
{
    return seek(setting->next, setting->kind);
}

const struct setting *last_setting(const csvm_encoding *encoding, csvm_setting kind)
{
    const struct setting *last = first_setting(encoding, kind);
    while (last && next_setting(last))
        last = next_setting(last);
    return last;
}
