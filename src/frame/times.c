#include "frame/times.h"

#include <string.h>
#include <time.h>

#include "base/spelling.h"
#include "frame/cell.h"

enum { LONGEST_TIME = 128, HOUR = 3600, MINUTE = 60 };

static const char DIGITS[] = "0123456789";
static const struct moment NO_TIME = {NAN, NAN};

/* "06", "06:30", "0630", "06:30:15" or "063015". Returns its end, or NULL. */
static const char *take_clock(const char *at, struct tm *parts)
{
    size_t digits = strspn(at, DIGITS);
    if (digits == 4 || digits == 6)
        return strptime(at, digits == 4 ? "%H%M" : "%H%M%S", parts);
    if (digits == 0 || digits > 2 || !(at = strptime(at, "%H", parts)) || *at != ':')
        return digits == 0 || digits > 2 ? NULL : at;
    at = strptime(at, ":%M", parts);
    return at && *at == ':' ? strptime(at, ":%S", parts) : at;
}

static const char *take_iso(const char *at, struct tm *parts)
{
    size_t digits = strspn(at, DIGITS);
    if (digits != 4 && digits != 8 && digits != 10 && digits != 12 && digits != 14)
        return NULL;
    at = strptime(at, digits > 4 ? "%Y%m%d" : at[4] == '/' ? "%Y/%m/%d" : "%Y-%m-%d", parts);
    return at && *at && *at != 'Z' ? take_clock(at + (strchr("Tt :_", *at) != NULL), parts) : at;
}

/* The offset in "Z", "UTC", "+01:00" or "-0530", NaN for none, and infinite for any other text. */
static double take_offset(const char *at)
{
    at += *at == ' ';
    if (!*at)
        return NAN;
    at += *at == 'Z' || *at == 'z'                                   ? 1
          : strncmp(at, "UTC", 3) == 0 || strncmp(at, "GMT", 3) == 0 ? 3
                                                                     : 0;
    if (!*at)
        return 0;
    struct tm parts = {0};
    const char *end = *at == '+' || *at == '-' ? take_clock(at + 1, &parts) : NULL;
    return end && !*end ? (*at == '-' ? -1.0 : 1.0) * (parts.tm_hour * HOUR + parts.tm_min * MINUTE)
                        : INFINITY;
}

/* Any time may end in a fraction of a second and an offset, so a format need not mention them. */
static struct moment parse_within_day(const char *text, const char *format)
{
    struct tm parts = {.tm_year = 70, .tm_mday = 1};
    const char *rest = format ? strptime(text, format, &parts) : take_iso(text, &parts);
    if (!rest)
        return NO_TIME;
    double fraction = 0;
    if (*rest == '.' && rest - text > 2 && (format || rest[-3] == ':' || strchr(text, 'T')))
        rest = parse_number(rest, &fraction);
    double offset = take_offset(rest);
    int day = parts.tm_mday;
    int second = parts.tm_sec; /* which may be a leap second */
    parts.tm_sec = 0;
    double seconds = (double)timegm(&parts) + second + fraction;
    if (isinf(offset) || parts.tm_mday != day || fraction >= 1) /* 30 February has become March */
        return NO_TIME;
    return (struct moment){seconds - (isnan(offset) ? 0 : offset), offset};
}

/* strptime knows no hour 24, so that is tried as 00 of the next day. */
static struct moment parse_time(const char *text, const char *format)
{
    struct moment moment = parse_within_day(text, format);
    for (const char *at = text;
         isnan(moment.seconds) && strlen(text) < LONGEST_TIME && (at = strstr(at, "24")); at++) {
        char copy[LONGEST_TIME];
        portable_format(copy, sizeof copy, "%.*s00%s", (int)(at - text), text, at + 2);
        moment = parse_within_day(copy, format);
        moment.seconds += DAY;
    }
    return moment;
}

struct moment parse_iso_time(const char *text)
{
    return parse_time(text, NULL);
}

char *spell_time(struct moment moment, const struct timing *timing, char text[TIME_SIZE])
{
    double offset = isnan(moment.offset) ? 0 : moment.offset;
    double micros = round((moment.seconds + offset) * 1e6);
    time_t whole = fabs(micros) < 1e18 ? (time_t)floor(micros / 1e6) : 0;
    struct tm parts;
    *text = '\0';
    if (isnan(micros))
        return text;
    if (timing->is_plain || fabs(micros) >= 1e18 || !gmtime_r(&whole, &parts)) {
        *write_rounded(text, moment.seconds, 15) = '\0';
        return text;
    }
    char *to = text + strftime(text, TIME_SIZE, "%Y-%m-%dT%H:%M:%S", &parts);
    int rest = (int)fmin(fmax(micros - (double)whole * 1e6, 0), 999999);
    if (rest > 0)
        to += portable_format(to, sizeof ".123456", rest % 1000 ? ".%06d" : ".%03d",
                              rest % 1000 ? rest : rest / 1000);
    int minutes = (int)fabs(offset) / MINUTE;
    if (minutes > 0)
        portable_format(to, sizeof "+01:00", "%c%02d:%02d", offset < 0 ? '-' : '+', minutes / 60,
                        minutes % 60);
    else if (!isnan(moment.offset))
        memcpy(to, "Z", 2);
    return text;
}

struct time_reader {
    const struct timing *timing;
    const struct frame_column *columns[MOST_TIME_COLUMNS];
    char format[LONGEST_TIME];
    char text[LONGEST_TIME]; /* of the last row */
};

/* One text from a row's cells. False if one of them is a gap. */
static bool join_parts(struct time_reader *reader, size_t row)
{
    const struct timing *timing = reader->timing;
    size_t count = timing->columns.count;
    const char *links = timing->format || count < 3 ? "     " : "-- ::";
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        const struct frame_column *column = reader->columns[i];
        char room[TIME_SIZE];
        const char *part = frame_text(column, row, room);
        if ((*part < '0' || *part > '9') && is_code_word(part))
            return false;
        if (column->is_time) /* a date, which a clock follows */
            spell_time((struct moment){column->cells[row], NAN}, timing,
                       room)[strlen("2013-01-31")] = '\0';
        else if (!timing->format && count > 1 && strchr(part, '.') &&
                 !isnan(frame_number(column, row)))
            part = spell_number(frame_number(column, row), room);
        if (i > 0 && length + 1 < LONGEST_TIME)
            reader->text[length++] = links[i - 1];
        size_t taken = smaller(strlen(part), LONGEST_TIME - 1 - length);
        memcpy(reader->text + length, part, taken);
        reader->text[length += taken] = '\0';
    }
    return true;
}

/* The format for a text such as "01/02/2013 06:00", with its first two numbers as given. */
static void suggest_format(const char *text, char first, char second, char format[TIME_SIZE])
{
    char link = text[strspn(text, DIGITS)];
    const char *year = text + strspn(text, DIGITS) + 1;
    year += strspn(year, DIGITS);
    year += *year != '\0';
    const char *colon = strchr(year, ':');
    bool has_noon = colon && strpbrk(colon, "Mm");
    portable_format(format, TIME_SIZE, "%%%c%c%%%c%c%%%c%s%s%s", first, link, second, link,
                    strspn(year, DIGITS) == 2 ? 'y' : 'Y',
                    !colon     ? ""
                    : has_noon ? " %I:%M"
                               : " %H:%M",
                    colon && strchr(colon + 1, ':') ? ":%S" : "", has_noon ? " %p" : "");
}

static bool refuse_time(csvm_context *context, const csvm_frame *frame,
                        const struct time_reader *reader, size_t row)
{
    const char *text = reader->text;
    const char *format = reader->timing->format;
    size_t digits = strspn(text, DIGITS);
    size_t line = frame_line(frame, row);
    if (format)
        return fail_in_column(context, frame, *reader->columns, line,
                              "'%s' is no time in the format %s; for another, give %s", text,
                              format, spelled(context, "time-format", NULL, NULL).text);
    if (digits == 0 || digits > 2 || !text[digits] || !strchr("/.- ", text[digits]) ||
        !strspn(text + digits + 1, DIGITS) || reader->timing->columns.count > 2)
        return fail_in_column(context, frame, *reader->columns, line,
                              "'%s' is no time in ISO 8601; for another spelling, give %s", text,
                              spelled(context, "time-format", NULL, NULL).text);
    char formats[2][TIME_SIZE];
    suggest_format(text, 'd', 'm', formats[0]);
    suggest_format(text, 'm', 'd', formats[1]);
    return fail_in_column(context, frame, *reader->columns, line,
                          "'%s' is not in ISO 8601, and day and month are never guessed; give %s "
                          "if the day is first, or %s if the month is",
                          text, spelled(context, "time-format", NULL, formats[0]).text,
                          spelled(context, "time-format", NULL, formats[1]).text);
}

static bool open_time_reader(csvm_context *context, struct time_reader *reader,
                             const csvm_frame *frame, const struct timing *timing)
{
    *reader = (struct time_reader){timing};
    for (size_t i = 0; i < timing->columns.count; i++)
        if (!(reader->columns[i] = frame_require(context, frame, timing->columns.items[i])))
            return false;
    portable_format(reader->format, LONGEST_TIME, "%s", timing->format ? timing->format : "");
    static const char *const ENDINGS[] = {"%z", "%Z", ".%f"};
    for (size_t i = 0; i < sizeof ENDINGS / sizeof *ENDINGS; i++)
        if (strstr(reader->format, ENDINGS[i]))
            *strstr(reader->format, ENDINGS[i]) = '\0';
    return true;
}

bool has_plain_times(csvm_context *context, const csvm_frame *frame, const struct timing *timing)
{
    struct time_reader reader;
    if (timing->format || timing->columns.count > 1 ||
        !open_time_reader(context, &reader, frame, timing) || (*reader.columns)->is_time)
        return false;
    bool has_other_number = false;
    for (size_t row = 0; row < frame->rows; row++) {
        if (join_parts(&reader, row) && isnan(frame_number(*reader.columns, row)))
            return false;
        has_other_number = has_other_number || (!isnan(frame_number(*reader.columns, row)) &&
                                                isnan(parse_iso_time(reader.text).seconds));
    }
    return has_other_number;
}

struct moment *read_times(csvm_context *context, struct pool *pool, const csvm_frame *frame,
                          const struct timing *timing)
{
    struct time_reader reader;
    struct moment *moments = open_time_reader(context, &reader, frame, timing)
                                 ? pool_take(context, pool, frame->rows, sizeof *moments)
                                 : NULL;
    const struct frame_column *first = *reader.columns;
    bool takes_numbers = moments && timing->columns.count == 1 &&
                         (timing->is_plain || first->is_time || strcmp(reader.format, "%s") == 0);
    for (size_t row = 0; moments && row < frame->rows; row++) {
        moments[row] = (struct moment){takes_numbers ? frame_number(first, row) : NAN, NAN};
        if (!isnan(moments[row].seconds) || !join_parts(&reader, row))
            continue;
        moments[row] = takes_numbers
                           ? NO_TIME
                           : parse_time(reader.text, timing->format ? reader.format : NULL);
        /* A model that learnt from another spelling still reads ISO 8601. */
        if (isnan(moments[row].seconds) && timing->format && strspn(reader.text, DIGITS) == 4 &&
            strncmp(reader.format, "%Y", 2) != 0)
            moments[row] = parse_iso_time(reader.text);
        if (isnan(moments[row].seconds) && !refuse_time(context, frame, &reader, row))
            return NULL;
    }
    return moments;
}
