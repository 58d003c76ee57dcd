/* LIBSVM's command lines, with long options added. Options come first. A short one is known by the
 * letter after its dash, and its value is the next word. A long one may also take --name=value. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/program.h"

struct arguments {
    struct program *program;
    const char *usage;
    const char *const *words; /* those that are left, up to a NULL */
    const char *option;       /* the present one, as it was typed */
    const char *value;        /* its value, once taken */
};

static inline const char *const *words_of(int argc, char **argv)
{
    return (const char *const *)argv + (argc > 0);
}

/* Moves to the next option, dealing with --help and --version. False at the first other word. */
bool arguments_next(struct arguments *arguments);

/* `name` is "-c", "--ring", or one of grid.py's such as "-out", which must be tried first. */
bool arguments_is(const struct arguments *arguments, const char *name);
/* The same for an option that takes no value. */
bool arguments_is_flag(struct arguments *arguments, const char *name);

const char *arguments_text(struct arguments *arguments);
double arguments_number(struct arguments *arguments);
double arguments_whole(struct arguments *arguments, double least, double most);

/* False unless the whole word is one number. */
bool parse_word(const char *word, double *number);

/* Passes the present option's value to the library, and returns it. */
double arguments_set(struct arguments *arguments, csvm_option option);

/* Each takes the present option if it is its own. */
bool arguments_take_threads(struct arguments *arguments);
bool arguments_take_ring(struct arguments *arguments);

/* The words after the options, of which there must be from `least` to `most`. */
const char *const *arguments_files(struct arguments *arguments, size_t least, size_t most);

/* Ends the program, naming the present option and its value. */
_Noreturn void arguments_refuse(const struct arguments *arguments, const char *cause);
/* Does so if the library has refused them. */
void arguments_check(const struct arguments *arguments, csvm_status status);
/* Ends the program, with the usage on stdout, where LIBSVM puts it. */
_Noreturn void arguments_misuse(const struct arguments *arguments, const char *cause);

#define THREADS_USAGE "--threads N : threads to use (default: the cores available)\n"
#define HELP_USAGE "--help, --version\n"
#define RING_USAGE                                                                                 \
    "--ring LABELS : the labels in ring order, such as 3,1,4,2 or 1..12; for a table, also "       \
    "words,\n"                                                                                     \
    "        or compass8, compass16, weekdays or months\n"                                         \
    "        (default: 0 or 1 up to the greatest label, or equal steps that complete 360)\n"       \
    "--period P : labels are angles modulo P, such as 360 or 24\n"                                 \
    "--sectors R : classes to bin those angles into, the first centred on 0\n"                     \
    "        (default: the labels' own even grid; else P if it is a whole number up to 60, or "    \
    "16)\n"

#endif
