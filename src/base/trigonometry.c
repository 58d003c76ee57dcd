#include "base/trigonometry.h"

#include <math.h>

/* pi / 2 in three parts, of which the first two are short enough that their multiples are exact
 * (Cody and Waite 1980). */
static const double RIGHT_ANGLE[] = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};

/* Taylor's series, from the terms in x^3 and x^4 on. */
enum { TERMS = 8 };
static const double SINE_TERMS[TERMS] = {
    -1 / 6.0,        1 / 120.0,        -1 / 5040.0,          1 / 362880.0,
    -1 / 39916800.0, 1 / 6227020800.0, -1 / 1307674368000.0, 1 / 355687428096000.0};
static const double COSINE_TERMS[TERMS] = {
    1 / 24.0,        -1 / 720.0,         1 / 40320.0,          -1 / 3628800.0,
    1 / 479001600.0, -1 / 87178291200.0, 1 / 20922789888000.0, -1 / 6402373705728000.0};

static double polynomial(const double *terms, double x)
{
    double sum = 0;
    for (int i = TERMS - 1; i >= 0; i--)
        sum = sum * x + terms[i];
    return sum;
}

/* Of x + tail, where x is within pi / 4 of 0 and the tail is what rounding took from it. */
static struct cos_sin near_zero(double x, double tail)
{
    double square = x * x;
    double parabola = 1 - square / 2;
    double rounded_off = (1 - parabola) - square / 2;
    return (struct cos_sin){
        parabola + (rounded_off + (square * square * polynomial(COSINE_TERMS, square) - x * tail)),
        x + (x * square * polynomial(SINE_TERMS, square) + tail * parabola)};
}

struct cos_sin cos_sin(double radians)
{
    double right_angles = round(radians * M_2_PI);
    double first = radians - right_angles * RIGHT_ANGLE[0];
    double second = first - right_angles * RIGHT_ANGLE[1];
    double rest = (first - second) - right_angles * RIGHT_ANGLE[1] - right_angles * RIGHT_ANGLE[2];
    double x = second + rest;
    struct cos_sin point = near_zero(x, (second - x) + rest);
    for (long turns = lrint(right_angles) & 3; turns > 0; turns--)
        point = (struct cos_sin){-point.sin, point.cos};
    return point;
}
