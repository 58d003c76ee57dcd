/* A host that uses OpenMP itself, trains, forks, and trains again in the child. */
#include <csvm.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROWS = 3000 };

static double values[ROWS], labels[ROWS];

static csvm_status train(void)
{
    csvm_context *context = csvm_context_new();
    csvm_options *options = csvm_options_new();
    csvm_data *data = NULL;
    csvm_model *model = NULL;
    csvm_context_set_threads(context, 3);
    csvm_status status = csvm_data_from_dense(context, ROWS, 1, values, labels, &data);
    status = status ? status : csvm_train(context, data, options, &model);
    csvm_model_free(model);
    csvm_data_free(data);
    csvm_options_free(options);
    csvm_context_free(context);
    return status;
}

int main(int argc, char **argv)
{
    (void)argv;
#pragma omp parallel for num_threads(3)
    for (int row = 0; row < ROWS; row++) {
        values[row] = (double)row / ROWS;
        labels[row] = row % 3;
    }
    if (argc > 1 && train() != CSVM_OK)
        return 1;
    int status = -1;
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(train());
    }
    waitpid(child, &status, 0);
    printf("the child's status is %d\n", status);
    return 0;
}
