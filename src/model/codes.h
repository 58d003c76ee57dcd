/* The geometry of a ring of `size` classes, and its code table: the one copy for every learner.
 * Class c owns the directions from 2 pi c / size up to 2 pi (c + 1) / size. */
#ifndef MODEL_CODES_H
#define MODEL_CODES_H

struct plane_point {
    double x, y;
};

/* Steps between two classes: the loss matrix, equation (7). */
int ring_distance(int size, int place, int other);

/* One for each distinct line between classes. */
int code_columns(int size);

/* The side of the column's line on which the class lies, or 0 if the line runs through it. */
int code(int size, int place, int column);

/* The unit normal of the line through the start of class `line`, which points into that class. */
struct plane_point line_normal(int size, int line);

/* The unit normal of a column's line, which points to the side whose code is +1. */
struct plane_point column_normal(int size, int column);

/* For each class c, the sum of code(c, j) values[j]. */
void code_agreements(int size, const double *values, double *restrict sums);

/* The class with the greatest such sum, the first on a tie. */
int code_decode(int size, const double *values);

/* The class whose sector holds the point. The origin is in class 0. */
int sector_of(int size, struct plane_point point);

/* The point's direction as a place in [0, size), at which class centres are whole numbers. */
double place_of_direction(int size, struct plane_point point);

/* The reverse, in radians. */
double direction_of_place(int size, double place);

#endif
