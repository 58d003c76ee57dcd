/* Reading and printing would take longer than training if every number went through the C library.
 * The common ones take an exact short cut here, and the rest go to strtod and snprintf. */
#include "base/number.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "port/port.h"

enum { EXACT_POWERS = 23, SAFE_DIGITS = 15, LONGEST_MANTISSA = 19 };

/* Those that a double holds exactly. */
static const double POWERS_OF_TEN[EXACT_POWERS] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

int portable_vformat(char *text, size_t size, const char *format, va_list arguments)
{
    return port_vformat(text, size, format, arguments);
}

int portable_format(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = portable_vformat(text, size, format, arguments);
    va_end(arguments);
    return length;
}

static const char *parse_slowly(const char *text, double *value)
{
    if (isspace((unsigned char)*text))
        return text;
    char *end = NULL;
    *value = port_strtod(text, &end);
    return end;
}

static const char *add_digits(const char *text, uint64_t *mantissa)
{
    for (; *text >= '0' && *text <= '9'; text++)
        *mantissa = *mantissa * 10 + (uint64_t)(*text - '0');
    return text;
}

/* An exact integer over an exact power of ten is rounded once, and so correctly (Clinger 1990). */
const char *parse_number(const char *text, double *value)
{
    bool negative = *text == '-';
    const char *first = text + (negative || *text == '+');
    uint64_t mantissa = 0;
    const char *point = add_digits(first, &mantissa);
    const char *end = *point == '.' ? add_digits(point + 1, &mantissa) : point;
    ptrdiff_t decimals = end - point - (*point == '.');
    ptrdiff_t digits = point - first + decimals;
    bool goes_on = *end > '9'; /* an exponent, hexadecimal, "inf" or "nan" */
    if (goes_on || digits == 0 || digits > LONGEST_MANTISSA || mantissa > UINT64_C(1) << 53)
        return parse_slowly(text, value);
    *value = (double)(int64_t)mantissa / POWERS_OF_TEN[decimals] * (1 - 2 * negative);
    return end;
}

/* Writes digits / 10^decimals. */
static char *write_decimal(char *text, uint64_t digits, int decimals)
{
    char reversed[NUMBER_SIZE];
    int length = 0;
    for (; digits > 0 || length <= decimals; digits /= 10)
        reversed[length++] = (char)('0' + digits % 10);
    while (length > 0) {
        if (length == decimals)
            *text++ = '.';
        *text++ = reversed[--length];
    }
    return text;
}

char *write_integer(char *text, unsigned long long value)
{
    return write_decimal(text, value, 0);
}

/* Writes `value`, given that its size is digits / 10^decimals, with no trailing zeros. */
static char *write_trimmed(char *text, double value, uint64_t digits, int decimals)
{
    for (; decimals >= 4 && digits % 10000 == 0; decimals -= 4)
        digits /= 10000;
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    *text = '-';
    return write_decimal(text + (signbit(value) != 0), digits, decimals);
}

/* How many of `digits` significant digits follow the point, or -1 if "%g" may use an exponent. */
static int decimals_for(double size, int digits)
{
    if (size == 0)
        return 0;
    if (!(size >= 1e-4 && size < POWERS_OF_TEN[digits - 1]))
        return -1;
    int decimals = digits + 3;
    for (int power = 1; size * 1e4 >= POWERS_OF_TEN[power]; power++)
        decimals--;
    return decimals;
}

static char *write_slowly(char *text, double value, int digits)
{
    return text + portable_format(text, NUMBER_SIZE, "%.*g", digits, value);
}

/* Succeeds if `value` is the double nearest to a decimal of 15 digits. */
static char *write_short(char *text, double value)
{
    double size = fabs(value);
    int decimals = decimals_for(size, SAFE_DIGITS);
    if (decimals < 0)
        return NULL;
    int64_t digits = (int64_t)(size * POWERS_OF_TEN[decimals] + 0.5);
    if ((double)digits / POWERS_OF_TEN[decimals] != size)
        return NULL;
    return write_trimmed(text, value, (uint64_t)digits, decimals);
}

char *write_rounded(char *text, double value, int digits)
{
    double size = fabs(value);
    int decimals = decimals_for(size, digits);
    if (decimals < 0)
        return write_slowly(text, value, digits);
    /* The product is scaled + error exactly, so it can be rounded as printf rounds: ties to even.
     */
    double scaled = size * POWERS_OF_TEN[decimals];
    double error = fma(size, POWERS_OF_TEN[decimals], -scaled);
    int64_t whole = (int64_t)scaled;
    double error_floor = floor(error);
    double beyond_half = (scaled - (double)whole - 0.5) + error;
    if (scaled >= 0x1p53) { /* `scaled` is whole, and the error may be several units */
        whole += (int64_t)error_floor;
        beyond_half = error - (error_floor + 0.5);
    }
    whole += beyond_half > 0 || (beyond_half == 0 && whole % 2 == 1);
    /* Next to a power of ten, decimals_for() may be one short. */
    if (size > 0 && (double)whole <= POWERS_OF_TEN[digits - 1] && (beyond_half != -0.5))
        return write_slowly(text, value, digits);
    return write_trimmed(text, value, (uint64_t)whole, decimals);
}

char *write_exact(char *text, double value)
{
    char *end = write_short(text, value);
    if (end)
        return end;
    if (decimals_for(fabs(value), SAFE_DIGITS) < 0) {
        double read_back = 0;
        end = write_slowly(text, value, SAFE_DIGITS);
        parse_slowly(text, &read_back);
        if (read_back == value)
            return end;
    }
    return write_rounded(text, value, ALL_DIGITS);
}

int compare_doubles(const void *a, const void *b)
{
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

/* FNV-1a on 64-bit words. The shift brings a double's high bits down, which a product never does.
 */
void hash_number(uint64_t *hash, double value)
{
    uint64_t bits = 0;
    value += 0.0; /* -0 is 0 */
    memcpy(&bits, &value, sizeof bits);
    *hash = (*hash ^ bits) * 0x100000001b3;
    *hash ^= *hash >> 32;
}
