/* predict_rows LIBRARY MODEL DATA ROWS: times a libsvm.so.4's svm_predict, one row a call, on the
 * first rows of a data file. Prints each prediction, and last the seconds spent in the calls. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "svm.h"

enum { MOST_PAIRS = 100000 };

typedef struct svm_model *load_function(const char *);
typedef double predict_function(const struct svm_model *, const struct svm_node *);

static void *require(void *pointer, const char *name)
{
    if (!pointer) {
        fprintf(stderr, "predict_rows: cannot load %s\n", name);
        exit(1);
    }
    return pointer;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The row lasts until the next call. */
static const struct svm_node *parse_row(char *text)
{
    static struct svm_node row[MOST_PAIRS + 1];
    struct svm_node *node = row;
    (void)strtod(text, &text);
    for (; node < row + MOST_PAIRS; node++) {
        node->index = (int)strtol(text, &text, 10);
        if (*text != ':')
            break;
        node->value = strtod(text + 1, &text);
    }
    node->index = -1;
    return row;
}

static double predict_rows(predict_function *predict, const struct svm_model *model, FILE *data,
                           long rows)
{
    char *line = NULL;
    size_t capacity = 0;
    double seconds = 0;
    while (rows-- > 0 && getline(&line, &capacity, data) > 0) {
        const struct svm_node *row = parse_row(line);
        double start = now();
        double label = predict(model, row);
        seconds += now() - start;
        printf("%.17g\n", label);
    }
    free(line);
    return seconds;
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        fputs("Usage: predict_rows LIBRARY MODEL DATA ROWS\n", stderr);
        return 1;
    }
    void *library = require(dlopen(argv[1], RTLD_NOW), argv[1]);
    load_function *load = require(dlsym(library, "svm_load_model"), "svm_load_model");
    predict_function *predict = require(dlsym(library, "svm_predict"), "svm_predict");
    const struct svm_model *model = require(load(argv[2]), argv[2]);
    FILE *data = require(fopen(argv[3], "r"), argv[3]);
    printf("%.9f\n", predict_rows(predict, model, data, strtol(argv[4], NULL, 10)));
    return fclose(data) != 0;
}
