#include "model/codes.h"

#include <math.h>
#include <stdlib.h>

#include "base/trigonometry.h"
#include "csvm_types.h"

int ring_distance(int size, int place, int other)
{
    int apart = abs(place - other);
    return apart < size - apart ? apart : size - apart;
}

/* For an even size, lines l and l + size / 2 are one line. */
int code_columns(int size)
{
    return size % 2 == 0 ? size / 2 : size;
}

/* This order makes the table the paper's. */
static int column_line(int size, int column)
{
    return code_columns(size) - column;
}

int code(int size, int place, int column)
{
    /* The angle from the line to the class's centre, in half sectors. */
    int turn = (2 * (place - column_line(size, column)) + 1 + 2 * size) % (2 * size);
    return (turn < size) - (turn > size);
}

struct plane_point line_normal(int size, int line)
{
    struct cos_sin along = cos_sin(2 * M_PI * (line % size) / size);
    return (struct plane_point){-along.sin, along.cos};
}

struct plane_point column_normal(int size, int column)
{
    return line_normal(size, column_line(size, column));
}

/* Each sum is taken in full: updating one from its neighbour would round ties apart. */
void code_agreements(int size, const double *values, double *restrict sums)
{
    /* A code depends only on class + column, so one strip holds every row of the table. */
    double strip[2 * CSVM_LARGEST_RING];
    for (int place = 0; place < size; place++) {
        strip[place] = strip[place + size] = code(size, place, 0);
        sums[place] = 0;
    }
    for (int column = 0; column < code_columns(size); column++)
        for (int place = 0; place < size; place++)
            sums[place] += strip[place + column] * values[column];
}

int code_decode(int size, const double *values)
{
    double sums[CSVM_LARGEST_RING];
    code_agreements(size, values, sums);
    int best = 0;
    for (int place = 1; place < size; place++)
        if (sums[place] > sums[best])
            best = place;
    return best;
}

/* In sectors from the start of class 0, from -size / 2 to size / 2. */
static double sectors_turned(int size, struct plane_point point)
{
    if (point.x == 0 && point.y == 0)
        return 0;
    return atan2(point.y, point.x) / (2 * M_PI) * size;
}

int sector_of(int size, struct plane_point point)
{
    return ((int)floor(sectors_turned(size, point)) + size) % size;
}

double place_of_direction(int size, struct plane_point point)
{
    double place = sectors_turned(size, point) - 0.5;
    if (place < 0)
        place += size;
    return place < size ? place : 0;
}

double direction_of_place(int size, double place)
{
    return 2 * M_PI * (place + 0.5) / size;
}
