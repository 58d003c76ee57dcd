/* The options and inputs that svm-train and svm-grid share. */
#ifndef CLI_TRAINING_OPTIONS_H
#define CLI_TRAINING_OPTIONS_H

#include "cli/table_options.h"

enum { DATA_FILE, WEIGHTS_FILE, GROUPS_FILE, INPUT_FILES };

struct class_option {
    const char *label;
    double weight;
};

struct training_request {
    bool quiet, is_automatic;
    size_t folds;                    /* 0 unless given */
    const char *inputs[INPUT_FILES]; /* NULL unless given */
    const char *held_out;            /* likewise */
    const char *fold_option;         /* the last one given that needs folds */
    bool has_seed, is_blocked, wants_probabilities;
    const char *gap;          /* as it was typed, or NULL */
    const char *scale_option; /* --scale, --no-scale or NULL */
    const char *ring;         /* as it was typed, or NULL */
    struct table_request table;
    /* -w's labels may be words, which are known only once the data is read. */
    struct class_option *weights;
    size_t weight_count;
};

/* Takes the present option, which must be one of these. */
void take_training_option(struct arguments *arguments, struct training_request *request);

/* Once all options are in: refuses those that would mean nothing, and passes on the rest. */
void settle_training_request(struct program *program, struct training_request *request);

/* With its weights and groups. */
csvm_data *read_training_data(struct program *program, struct training_request *request);

/* Refuses an output that would overwrite an input or cannot be written. NULL is let through. */
void plan_training_output(struct program *program, const struct training_request *request,
                          const char *path, bool is_model);

/* The data file's base name with a suffix, in the current directory. `path` holds PATH_MAX. */
void name_after_data(struct program *program, const struct training_request *request,
                     const char *suffix, char *path);

/* Cross-validates with the program's options, and writes --held-out's file if it was asked for. */
csvm_summary *validate_and_save(struct program *program, const struct training_request *request,
                                const csvm_data *data);

/* The same with csvm_auto, which also saves the model unless `path` is NULL. */
csvm_summary *tune_and_save(struct program *program, const struct training_request *request,
                            const csvm_data *data, const char *path);

void train_and_save(struct program *program, const csvm_data *data, const char *path);

#define TYPES_USAGE                                                                                \
    "        0 -- C-SVC, one against one\n"                                                        \
    "        1 -- nu-SVC, one against one\n"                                                       \
    "        2 -- one-class SVM\n"                                                                 \
    "        3 -- epsilon-SVR, a regression\n"                                                     \
    "        4 -- nu-SVR, a regression\n"                                                          \
    "        5 -- circular SVM\n"                                                                  \
    "        6 -- circular binary relevance\n"                                                     \
    "        7 -- circular SVM with the two adjacent constraints only\n"                           \
    "        8 -- C-SVC, one against all\n"                                                        \
    "        9 -- circular regression: epsilon-SVR on the cosine and sine\n"                       \
    "        10 -- least squares on the ring, which is the most accurate for most directions\n"

#define TRAINING_USAGE(CACHE)                                                                      \
    "-t KERNEL : the kernel (default 2)\n"                                                         \
    "        0 -- linear: u.v\n"                                                                   \
    "        1 -- polynomial: (gamma u.v + coef0)^degree\n"                                        \
    "        2 -- radial basis function: exp(-gamma |u - v|^2)\n"                                  \
    "        3 -- sigmoid: tanh(gamma u.v + coef0)\n"                                              \
    "        4 -- precomputed: each row is 0:serial, then its kernel values\n"                     \
    "        5 -- exponential: exp(-gamma |u - v|)\n"                                              \
    "        6 -- Laplacian: exp(-gamma sum of |u_j - v_j|)\n"                                     \
    "-d DEGREE : (default 3)\n"                                                                    \
    "-r COEF0 : (default 0)\n"                                                                     \
    "-n NU : for types 1, 2 and 4 (default 0.5)\n"                                                 \
    "-p EPSILON : the half-width of the tube, for types 3 and 9 (default 0.1)\n"                   \
    "-b 0|1 : also fit probabilities, and arcs on a ring (default 0)\n"                            \
    "-wLABEL WEIGHT : multiplies C for that class (default 1)\n"                                   \
    "-m MB : the most memory for cached kernel values (default " CACHE ")\n"                       \
    "-e TOLERANCE : when to stop (default 0.001)\n"                                                \
    "-h 0|1 : shrinking (default 1)\n"                                                             \
    "--weights FILE|COLUMN : one weight for each row, which multiplies C\n"                        \
    "--scale : standardise each feature by the training rows, and store that in the model\n"       \
    "--widths N : learn a width for each feature, in N rounds, and store them in the model\n"      \
    "--region N : for type 10, the most rows that are solved as one system (default 15000)\n"      \
    "--folds blocked|forward|shuffled : contiguous folds; the same, trained on the past alone; "   \
    "or\n"                                                                                         \
    "        LIBSVM's (default: blocked for a table or a circular type, else shuffled)\n"          \
    "--gap G : leave out training rows this near a test row: rows, or a time such as 6h\n"         \
    "--groups FILE|COLUMN : one name for each row; a group's rows stay in one fold\n"              \
    "--seed N : other shuffled folds (default 1, which gives LIBSVM's)\n" RING_USAGE TABLE_USAGE   \
        THREADS_USAGE HELP_USAGE

#endif
