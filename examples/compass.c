/* Learns the direction of a point on a circle from its two coordinates, and predicts a few angles.
 *
 *     cc compass.c $(pkg-config --cflags --libs circsvm) -lm */
#include <csvm.h>
#include <math.h>
#include <stdio.h>

enum { ROWS = 360, FEATURES = 2, SHOWN_EVERY = 50 };

int main(void)
{
    double points[ROWS * FEATURES];
    double degrees[ROWS];
    double angles[ROWS];
    for (int row = 0; row < ROWS; row++) {
        degrees[row] = row + 0.5;
        points[FEATURES * row] = sin(degrees[row] * acos(-1) / 180);
        points[FEATURES * row + 1] = cos(degrees[row] * acos(-1) / 180);
    }

    csvm_context *context = csvm_context_new();
    csvm_options *options = csvm_options_new();
    csvm_data *data = NULL;
    csvm_model *model = NULL;
    int failed = !context || !options ||
                 csvm_options_set(context, options, CSVM_TYPE, CSVM_CIRCULAR) ||
                 csvm_options_set(context, options, CSVM_PERIOD, 360) ||
                 csvm_options_set(context, options, CSVM_SECTORS, 12) ||
                 csvm_data_from_dense(context, ROWS, FEATURES, points, degrees, &data) ||
                 csvm_train(context, data, options, &model) ||
                 csvm_predict(context, model, data, &(csvm_predictions){.angles = angles});
    if (failed && context)
        fprintf(stderr, "%s\n", csvm_context_message(context));
    for (int row = 0; !failed && row < ROWS; row += SHOWN_EVERY)
        printf("%.1f is predicted as %.1f\n", degrees[row], angles[row]);

    csvm_model_free(model);
    csvm_data_free(data);
    csvm_options_free(options);
    csvm_context_free(context);
    return failed;
}
