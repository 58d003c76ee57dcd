/* The calendar of POSIX, in the C locale. */
#include <ctype.h>
#include <stdbool.h>

static const char *const MONTHS[] = {"January",  "February", "March",  "April",     "May",
                                     "June",     "July",     "August", "September", "October",
                                     "November", "December", NULL};
static const char *const WEEKDAYS[] = {"Sunday",   "Monday", "Tuesday",  "Wednesday",
                                       "Thursday", "Friday", "Saturday", NULL};
static const char *const HALVES_OF_DAY[] = {"AM", "PM", NULL};

enum { SHORT_NAME = 3, FIRST_YEAR = 1900, FIRST_SHORT_YEAR = 69 };

struct fields {
    struct tm *time;
    int day_of_year, hour_of_twelve; /* 0 unless they are read */
    int is_afternoon;
};

static const char *skip_blanks(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

/* Takes no digit that would pass `most`, so fields need nothing between them. Stores the number
 * less `origin`. */
static const char *take_number(const char *text, int least, int most, int origin, int *field)
{
    text = skip_blanks(text);
    if (!isdigit((unsigned char)*text))
        return NULL;
    int number = 0;
    for (int room = most; room > 0 && number * 10 <= most && isdigit((unsigned char)*text);
         room /= 10)
        number = number * 10 + (*text++ - '0');
    *field = number - origin;
    return number >= least && number <= most ? text : NULL;
}

static const char *take_name(const char *text, const char *const *names, int *field)
{
    for (*field = 0; names[*field]; ++*field) {
        size_t length = strlen(names[*field]);
        if (strncasecmp(text, names[*field], length) == 0)
            return text + length;
        if (length > SHORT_NAME && strncasecmp(text, names[*field], SHORT_NAME) == 0)
            return text + SHORT_NAME;
    }
    return NULL;
}

static const char *take_all(const char *text, const char *format, struct fields *fields);

static const char *take_field(const char *text, char letter, struct fields *fields)
{
    struct tm *time = fields->time;
    switch (letter) {
    case 'Y':
        return take_number(text, 0, 9999, FIRST_YEAR, &time->tm_year);
    case 'y':
        text = take_number(text, 0, 99, 0, &time->tm_year);
        time->tm_year += time->tm_year < FIRST_SHORT_YEAR ? 100 : 0;
        return text;
    case 'm':
        return take_number(text, 1, 12, 1, &time->tm_mon);
    case 'd':
    case 'e':
        return take_number(text, 1, 31, 0, &time->tm_mday);
    case 'j':
        return take_number(text, 1, 366, 0, &fields->day_of_year);
    case 'H':
        return take_number(text, 0, 23, 0, &time->tm_hour);
    case 'I':
        return take_number(text, 1, 12, 0, &fields->hour_of_twelve);
    case 'M':
        return take_number(text, 0, 59, 0, &time->tm_min);
    case 'S':
        return take_number(text, 0, 61, 0, &time->tm_sec);
    case 'b':
    case 'B':
    case 'h':
        return take_name(text, MONTHS, &time->tm_mon);
    case 'a':
    case 'A':
        return take_name(text, WEEKDAYS, &time->tm_wday);
    case 'p':
        return take_name(text, HALVES_OF_DAY, &fields->is_afternoon);
    case 'F':
        return take_all(text, "%Y-%m-%d", fields);
    case 'D':
        return take_all(text, "%m/%d/%y", fields);
    case 'T':
        return take_all(text, "%H:%M:%S", fields);
    case 'R':
        return take_all(text, "%H:%M", fields);
    case 'n':
    case 't':
        return skip_blanks(text);
    default:
        return letter == '%' && *text == '%' ? text + 1 : NULL;
    }
}

static const char *take_all(const char *text, const char *format, struct fields *fields)
{
    for (; text && *format; format++) {
        if (*format == '%')
            text = take_field(text, *++format, fields);
        else if (isspace((unsigned char)*format))
            text = skip_blanks(text);
        else
            text = *text == *format ? text + 1 : NULL;
    }
    return text;
}

/* Windows knows only the years from 1970 to 3000. The calendar repeats every 400 years, so a time
 * is moved into those by whole cycles. */
static const time_t CYCLE = (time_t)146097 * 24 * 60 * 60;
enum { YEARS_IN_CYCLE = 400, CYCLES_ADDED = 1 };

struct tm *gmtime_r(const time_t *seconds, struct tm *time)
{
    time_t cycles = *seconds / CYCLE - CYCLES_ADDED;
    time_t moved = *seconds - cycles * CYCLE;
    const struct tm *found = gmtime(&moved); /* each thread has its own */
    *time = *found;
    time->tm_year += (int)cycles * YEARS_IN_CYCLE;
    return time;
}

time_t timegm(struct tm *time)
{
    int cycles = (time->tm_year + FIRST_YEAR - 2000) / YEARS_IN_CYCLE - CYCLES_ADDED;
    time->tm_year -= cycles * YEARS_IN_CYCLE;
    time_t seconds = _mkgmtime(time);
    time->tm_year += cycles * YEARS_IN_CYCLE;
    return seconds + cycles * CYCLE;
}

char *strptime(const char *text, const char *format, struct tm *time)
{
    struct fields fields = {time};
    text = take_all(text, format, &fields);
    if (fields.hour_of_twelve > 0)
        time->tm_hour = fields.hour_of_twelve % 12 + 12 * fields.is_afternoon;
    if (text && fields.day_of_year > 0) {
        struct tm day = {.tm_year = time->tm_year, .tm_mday = fields.day_of_year};
        timegm(&day);
        time->tm_mon = day.tm_mon;
        time->tm_mday = day.tm_mday;
        time->tm_yday = fields.day_of_year - 1;
    }
    return (char *)text;
}
