#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/arguments.h"

static const char USAGE[] =
    "Usage: circular-codes table R\n"
    "       circular-codes loss R\n"
    "       circular-codes encode [ring options] COLUMN data_file [output_file]\n"
    "       circular-codes decode ring options values_file [output_file]\n"
    "table : the code of each of R classes, one row for each\n"
    "loss : the steps between each two of R classes\n"
    "encode : the data with its labels replaced by that column's code, +1 or -1. Columns count\n"
    "        from 1. On an odd ring, one class sits out of each column, and its rows are left out\n"
    "decode : the label for each row of decision values, one value for each column\n"
    "Ring options:\n" RING_USAGE HELP_USAGE
    "A file named - is standard input or output, which is also the default output.\n";

enum { BATCH_ROWS = 1024 };

/* The next word, which must be a whole number within limits. */
static int take_whole(struct arguments *arguments, const char *name, int least, int most)
{
    arguments->option = name;
    return (int)arguments_whole(arguments, least, most);
}

static void print_matrix(struct arguments *arguments, bool is_loss)
{
    if (arguments_next(arguments))
        arguments_misuse(arguments, "unknown option");
    arguments_files(arguments, 1, 1);
    int size = take_whole(arguments, "R", CSVM_SMALLEST_RING, CSVM_LARGEST_RING);
    int columns = is_loss ? size : csvm_code_columns(size);
    for (int place = 0; place < size; place++)
        for (int column = 0; column < columns; column++)
            printf("%d%c",
                   is_loss ? csvm_ring_distance(size, place, column)
                           : csvm_code(size, place, column),
                   column + 1 < columns ? ' ' : '\n');
}

static const char *const *take_ring_and_files(struct arguments *arguments, size_t least)
{
    while (arguments_next(arguments))
        if (!arguments_take_ring(arguments))
            arguments_misuse(arguments, "unknown option");
    return arguments_files(arguments, least, least + 1) + least - 1;
}

/* `files` is the input, then the output or NULL. */
static void open_output(struct program *program, const char *const *files)
{
    const char *path = files[1] ? files[1] : "-";
    program_plan_output(program, path, files, 1);
    program_open_output(program, path);
}

static void encode(struct program *program, struct arguments *arguments)
{
    const char *const *files = take_ring_and_files(arguments, 2);
    csvm_data *data = NULL;
    csvm_ring *ring = NULL;
    program_check(program, csvm_data_read(program->context, files[0], &data));
    program_check(program, csvm_ring_new(program->context, program->options, data, &ring));
    int size = csvm_ring_size(ring);
    int column = take_whole(arguments, "COLUMN", 1, csvm_code_columns(size)) - 1;
    open_output(program, files);
    for (size_t row = 0; row < csvm_data_rows(data); row++) {
        int code = csvm_code(size, csvm_ring_place(ring, csvm_data_labels(data)[row]), column);
        if (code != 0) {
            csvm_output_text(program->output, code > 0 ? "+1" : "-1");
            csvm_output_features(program->output, data, row);
            csvm_output_text(program->output, "\n");
        }
        if (row % BATCH_ROWS == 0)
            program_check(program, csvm_output_flush(program->context, program->output));
    }
    csvm_ring_free(ring);
    csvm_data_free(data);
}

static void decode_batch(struct program *program, const csvm_ring *ring, const char *file,
                         const csvm_data *batch)
{
    int size = csvm_ring_size(ring);
    size_t columns = (size_t)csvm_code_columns(size);
    for (size_t row = 0; row < csvm_data_rows(batch); row++) {
        const double *values = csvm_data_labels(batch) + row * columns;
        for (size_t column = 0; column < columns; column++)
            if (!isfinite(values[column]))
                program_fail(program, "%s: Wrong input format at line %zu: a value is not finite",
                             file, csvm_data_line(batch, row));
        csvm_output_number(program->output, csvm_ring_label(ring, csvm_code_decode(size, values)));
        csvm_output_text(program->output, "\n");
    }
    program_check(program, csvm_output_flush(program->context, program->output));
}

static void decode(struct program *program, struct arguments *arguments)
{
    const char *const *files = take_ring_and_files(arguments, 1);
    csvm_ring *ring = NULL;
    csvm_reader *reader = NULL;
    program_check(program, csvm_ring_new(program->context, program->options, NULL, &ring));
    size_t columns = (size_t)csvm_code_columns(csvm_ring_size(ring));
    program_check(program, csvm_reader_open(program->context, files[0], columns, &reader));
    open_output(program, files);
    for (csvm_data *batch = NULL; (batch = program_next_batch(program, reader, BATCH_ROWS));) {
        decode_batch(program, ring, files[0], batch);
        csvm_data_free(batch);
    }
    csvm_reader_close(reader);
    csvm_ring_free(ring);
}

int main(int argc, char **argv)
{
    struct program program;
    program_start(&program);
    struct arguments arguments = {&program, USAGE, words_of(argc, argv), NULL, NULL};
    if (arguments_next(&arguments) || !*arguments.words)
        arguments_misuse(&arguments, "the command comes first");
    const char *command = arguments.option = *arguments.words++;
    if (strcmp(command, "table") == 0 || strcmp(command, "loss") == 0)
        print_matrix(&arguments, strcmp(command, "loss") == 0);
    else if (strcmp(command, "encode") == 0)
        encode(&program, &arguments);
    else if (strcmp(command, "decode") == 0)
        decode(&program, &arguments);
    else
        arguments_misuse(&arguments, "unknown command");
    if (program.output)
        program_commit_output(&program);
    return program_finish(&program);
}
