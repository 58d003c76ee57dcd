#include "samples.h"

static struct svm_node *draw_row(const struct shape *shape, double angle, uint64_t *seed)
{
    int count = shape->nonzeros > 0 ? shape->nonzeros : shape->columns;
    int spacing = shape->columns / count;
    struct svm_node *row = scratch((size_t)count + 1, sizeof *row);
    for (int k = 0; k < count; k++) {
        int column = k * spacing + draw_below(seed, spacing);
        double noise = shape->noise_free ? 0 : draw_between(seed, -1, 1);
        double signal = cos(angle - M_PI * k / count);
        row[k] = (struct svm_node){column + 1, (signal + noise) / sqrt(count)};
    }
    row[count].index = -1;
    return row;
}

static int class_of(const struct shape *shape, int row)
{
    int present = shape->classes - (shape->missing > 0);
    int label = 1 + (row + shape->seed) % present;
    return label + (shape->missing > 0 && label >= shape->missing);
}

static double label_of(const struct shape *shape, int row, double angle, uint64_t *seed)
{
    if (shape->labelling == CLASS_LABELS)
        return class_of(shape, row);
    if (shape->labelling == ANGLE_LABELS)
        return angle * 180 / M_PI;
    return 3 + 2 * sin(angle) + draw_between(seed, -0.3, 0.3);
}

struct sample sample_draw(struct shape shape)
{
    uint64_t seed = (uint64_t)shape.seed;
    size_t rows = (size_t)shape.rows;
    struct sample sample = {shape.rows, shape.columns, scratch(rows, sizeof(struct svm_node *)),
                            scratch(rows, sizeof(double)),
                            shape.weighted ? scratch(rows, sizeof(double)) : NULL};
    for (int i = 0; i < shape.rows; i++) {
        double angle = 2 * M_PI * (class_of(&shape, i) - draw_between(&seed, 0, 1)) / shape.classes;
        bool repeats = shape.duplicates && i > 0 && draw_below(&seed, 4) == 0;
        sample.x[i] = repeats ? sample.x[draw_below(&seed, i)] : draw_row(&shape, angle, &seed);
        sample.y[i] = label_of(&shape, i, angle, &seed);
        if (sample.weights)
            sample.weights[i] = i % 13 == 12 ? 0 : draw_between(&seed, 0.2, 3);
    }
    return sample;
}

struct sample sample_for(csvm_type type, struct shape shape)
{
    shape.labelling = type == CSVM_EPSILON_SVR || type == CSVM_NU_SVR ? REAL_LABELS : CLASS_LABELS;
    return sample_draw(shape);
}

struct sample sample_select(const struct sample *sample, const int *which, int count)
{
    struct sample part = {count, sample->columns, scratch((size_t)count, sizeof(struct svm_node *)),
                          scratch((size_t)count, sizeof(double)), NULL};
    for (int i = 0; i < count; i++) {
        part.x[i] = sample->x[which[i]];
        part.y[i] = sample->y[which[i]];
    }
    return part;
}

static void release_data(void *data)
{
    csvm_data_free(data);
}

csvm_data *sample_data(const struct sample *sample)
{
    size_t rows = (size_t)sample->rows;
    size_t most = rows * ((size_t)sample->columns + 1);
    size_t *starts = scratch(rows + 1, sizeof *starts);
    int *columns = scratch(most, sizeof *columns);
    double *values = scratch(most, sizeof *values);
    for (size_t i = 0, at = 0; i < rows; starts[++i] = at) {
        for (const struct svm_node *node = sample->x[i]; node->index >= 0; node++, at++) {
            columns[at] = node->index - (sample->x[i]->index > 0);
            values[at] = node->value;
        }
    }
    csvm_data *data = NULL;
    require_ok(
        csvm_data_from_sparse(test_context, rows, starts, columns, values, sample->y, &data));
    if (sample->weights)
        require_ok(csvm_data_set_weights(test_context, data, sample->weights));
    return until_end(data, release_data);
}

void sample_write(const struct sample *sample, const char *path)
{
    FILE *file = fopen(path, "w");
    require(file, "cannot write %s", path);
    for (int i = 0; i < sample->rows; i++) {
        fprintf(file, "%.17g", sample->y[i]);
        for (const struct svm_node *node = sample->x[i]; node->index >= 0; node++)
            fprintf(file, " %d:%.17g", node->index, node->value);
        fputc('\n', file);
    }
    require(fclose(file) == 0, "cannot write %s", path);
}
