#include "plain.h"

double plain_kernel(const struct settings *settings, const struct svm_node *a,
                    const struct svm_node *b)
{
    double dot = 0;
    double distance = 0;
    double manhattan = 0;
    while (a->index >= 0 || b->index >= 0) {
        /* As an unsigned number, the end marker comes after every index. */
        unsigned index_a = (unsigned)a->index;
        unsigned index_b = (unsigned)b->index;
        double u = index_a <= index_b ? a++->value : 0;
        double v = index_b <= index_a ? b++->value : 0;
        dot += u * v;
        distance += (u - v) * (u - v);
        manhattan += fabs(u - v);
    }
    switch (settings->kernel) {
    case CSVM_POLYNOMIAL:
        return pow(settings->gamma * dot + settings->coef0, settings->degree);
    case CSVM_RBF:
        return exp(-settings->gamma * distance);
    case CSVM_SIGMOID:
        return tanh(settings->gamma * dot + settings->coef0);
    case CSVM_EXPONENTIAL:
        return exp(-settings->gamma * sqrt(distance));
    case CSVM_LAPLACIAN:
        return exp(-settings->gamma * manhattan);
    default:
        return dot;
    }
}

double *plain_kernel_matrix(const struct settings *settings, const struct sample *a,
                            const struct sample *b)
{
    double *matrix = scratch((size_t)a->rows * (size_t)b->rows, sizeof *matrix);
    for (int i = 0; i < a->rows; i++)
        for (int j = 0; j < b->rows; j++)
            matrix[i * b->rows + j] = a == b && j < i ? matrix[j * b->rows + i]
                                                      : plain_kernel(settings, a->x[i], b->x[j]);
    return matrix;
}

struct sample plain_precomputed(const struct settings *settings, const struct sample *sample,
                                const struct sample *training)
{
    struct sample result = *sample;
    result.columns = training->rows;
    result.x = scratch((size_t)sample->rows, sizeof(struct svm_node *));
    for (int i = 0; i < sample->rows; i++) {
        struct svm_node *row = result.x[i] = scratch((size_t)training->rows + 2, sizeof *row);
        row[0] = (struct svm_node){0, i + 1};
        for (int j = 1; j <= training->rows; j++)
            row[j] = (struct svm_node){j, plain_kernel(settings, sample->x[i], training->x[j - 1])};
        row[training->rows + 1].index = -1;
    }
    return result;
}

int plain_distance(int size, int place, int other)
{
    int steps = 0;
    while ((place + steps) % size != other && (other + steps) % size != place)
        steps++;
    return steps;
}

int plain_columns(int size)
{
    return size % 2 == 0 ? size / 2 : size;
}

double plain_normal(int size, int column)
{
    return 2 * M_PI * (plain_columns(size) - column) / size + M_PI / 2;
}

int plain_code(int size, int place, int column)
{
    double along_normal = cos((2 * place + 1) * M_PI / size - plain_normal(size, column));
    return (along_normal > 1e-9) - (along_normal < -1e-9);
}
