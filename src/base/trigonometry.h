/* A cosine and sine with the same bits on every system, for those that end up in a model. C
 * libraries differ in the last bit, and some by far more near a right angle. */
#ifndef BASE_TRIGONOMETRY_H
#define BASE_TRIGONOMETRY_H

struct cos_sin {
    double cos, sin;
};

/* Within one unit in the last place, for a finite angle of up to a million radians. */
struct cos_sin cos_sin(double radians);

#endif
