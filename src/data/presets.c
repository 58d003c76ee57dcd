#include "data/presets.h"

#include <string.h>
#include <strings.h>

static const char *const WINDS_8[] = {"N", "NE", "E", "SE", "S", "SW", "W", "NW"};
static const char *const LONG_WINDS_8[] = {"North", "Northeast", "East", "Southeast",
                                           "South", "Southwest", "West", "Northwest"};
static const char *const WINDS_16[] = {"N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE",
                                       "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW"};
static const char *const LONG_WINDS_16[] = {
    "North",     "North-northeast", "Northeast", "East-northeast",  "East",      "East-southeast",
    "Southeast", "South-southeast", "South",     "South-southwest", "Southwest", "West-southwest",
    "West",      "West-northwest",  "Northwest", "North-northwest"};
static const char *const DAYS[] = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
static const char *const LONG_DAYS[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                        "Friday", "Saturday", "Sunday"};
static const char *const MONTHS[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                     "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
static const char *const LONG_MONTHS[] = {"January",   "February", "March",    "April",
                                          "May",       "June",     "July",     "August",
                                          "September", "October",  "November", "December"};

static const csvm_preset PRESETS[] = {
    {"compass8", 8, WINDS_8, LONG_WINDS_8, 360},
    {"compass16", 16, WINDS_16, LONG_WINDS_16, 360},
    {"weekdays", 7, DAYS, LONG_DAYS, 0},
    {"months", 12, MONTHS, LONG_MONTHS, 0},
    {NULL},
};

const csvm_preset *preset_named(const char *name)
{
    for (const csvm_preset *preset = PRESETS; preset->name; preset++)
        if (strcasecmp(preset->name, name) == 0)
            return preset;
    return NULL;
}

static size_t words_in_common(const char *const *words, const char *const *others, size_t count)
{
    size_t same = 0;
    while (others && same < count && strcmp(words[same], others[same]) == 0)
        same++;
    return same;
}

const csvm_preset *preset_with(const char *const *words, size_t count)
{
    for (const csvm_preset *preset = PRESETS; preset->name; preset++)
        if (preset->count == count && (words_in_common(words, preset->words, count) == count ||
                                       words_in_common(words, preset->long_words, count) == count))
            return preset;
    return NULL;
}
