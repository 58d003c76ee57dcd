#include "model/softmax.h"

#include <math.h>
#include <string.h>

static void plane_terms(int size, struct plane_point f, double *first, double *second)
{
    double length = hypot(f.x, f.y);
    double half = direction_of_place(size, 0);
    double cosine = cos(half);
    double sine = sin(half);
    /* f as seen from the centre of class 0; each next centre is twice that turn further. */
    struct plane_point seen = {f.x * cosine + f.y * sine, f.y * cosine - f.x * sine};
    struct plane_point turn = {cosine * cosine - sine * sine, 2 * cosine * sine};
    for (int place = 0; place < size; place++) {
        first[place] = seen.x;
        second[place] = length > 0 ? 2 * (seen.x / length) * seen.x - length : 0;
        seen = (struct plane_point){seen.x * turn.x + seen.y * turn.y,
                                    seen.y * turn.x - seen.x * turn.y};
    }
}

void softmax_terms(const struct decision *decision, const double *values, double *terms)
{
    size_t classes = decision->class_count;
    memset(terms, 0, SOFTMAX_PARAMETERS * classes * sizeof *terms);
    if (outputs_of(decision->type) == PLANE) {
        plane_terms((int)classes, decision_point(decision, values), terms, terms + classes);
    } else if (outputs_of(decision->type) == CODE_COLUMNS) {
        code_agreements((int)classes, values, terms);
    } else {
        for (size_t c = 0; c < classes; c++)
            terms[c] = decision_class_value(decision, values, c);
    }
}

double softmax(const double *parameters, const double *terms, size_t classes, double *probabilities)
{
    for (size_t c = 0; c < classes; c++)
        probabilities[c] = parameters[0] * terms[c] + parameters[1] * terms[classes + c];
    double greatest = probabilities[first_greatest(probabilities, classes)];
    double sum = 0;
    for (size_t c = 0; c < classes; c++)
        sum += probabilities[c] =
            probabilities[c] < greatest ? exp(probabilities[c] - greatest) : 1;
    for (size_t c = 0; c < classes; c++)
        probabilities[c] /= sum;
    return greatest + log(sum);
}
