#include "model/softmax.h"

#include <math.h>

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

size_t softmax_probabilities(const struct model_decoder *decoder, const double *values,
                             double *scratch, double *probabilities)
{
    const struct output_kind *kind = outputs_of(decoder->type);
    kind->class_scores(decoder, values, scratch);
    softmax(decoder->softmax, scratch, decoder->class_count, probabilities);
    return kind->decode(decoder, values);
}
