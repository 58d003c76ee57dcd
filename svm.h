/* LIBSVM 3.37's API, as circsvm provides it. Layouts, names and ownership rules are LIBSVM's, so a
 * program built for libsvm.so.4 runs unchanged. csvm.h has the full API, with error reporting. */
#ifndef CIRCSVM_SVM_H
#define CIRCSVM_SVM_H

#define LIBSVM_VERSION 337

#ifdef __cplusplus
extern "C" {
#endif

extern int libsvm_version;

/* A row is an array of these in rising order of index, ended by index -1. */
struct svm_node {
    int index;
    double value;
};

struct svm_problem {
    int l; /* rows */
    double *y;
    struct svm_node **x;
};

enum { C_SVC, NU_SVC, ONE_CLASS, EPSILON_SVR, NU_SVR };
/* circsvm's own types. The circular ones use the default ring of the labels. */
enum { CIRCULAR_SVC = 5, CIRCULAR_BR, CIRCULAR_SVC_ADJACENT, ONE_VS_ALL, CIRCULAR_SVR };
enum { LINEAR, POLY, RBF, SIGMOID, PRECOMPUTED };
/* circsvm's own kernels. */
enum { EXPONENTIAL_KERNEL = 5, LAPLACIAN_KERNEL };

/* Fields that the type and kernel do not use are never read. */
struct svm_parameter {
    int svm_type;
    int kernel_type;
    int degree;
    double gamma;
    double coef0;
    double cache_size; /* MiB */
    double eps;        /* the stopping tolerance */
    double C;
    int nr_weight;
    int *weight_label;
    double *weight; /* multiplies C for the class of that label */
    double nu;
    double p; /* the half-width of the tube, for EPSILON_SVR and CIRCULAR_SVR */
    int shrinking;
    int probability;
};

/* Each array is its own malloc block, or NULL where it does not apply, so a caller may build one.
 * With k classes, a model has k (k - 1) / 2 outputs; or 2 for the circular SVMs and SVR, one per
 * code column for CIRCULAR_BR, and one per class, unless there are just two, for ONE_VS_ALL. */
struct svm_model {
    struct svm_parameter param;
    int nr_class; /* k; 2 for one-class and regression */
    int l;        /* support vectors */
    struct svm_node **SV;
    double **sv_coef; /* k - 1 arrays of l; one per output, if that is more, for circsvm's types */
    double *rho;      /* k (k - 1) / 2, or one per output if that is more */
    double *probA;    /* for circsvm's types, it starts with the softmax's two parameters */
    double *probB;
    double *prob_density_marks; /* for a circular type, the 999 levels of its arcs, or NULL */
    int *sv_indices;            /* rows of the training problem, from 1 */
    int *label;                 /* for a circular type, the ring in order */
    int *nSV;                   /* per class */
    int free_sv; /* 1 if the nodes are the model's, in one block that starts at SV[0] */
};

/* NULL if the parameters and the problem are sound, or else why not. */
const char *svm_check_parameter(const struct svm_problem *prob, const struct svm_parameter *param);

/* The model points into the problem's rows, which must outlive it. Folds are drawn with rand().
 * On failure the cause goes to stderr, and the model is NULL or the predictions NaN. */
struct svm_model *svm_train(const struct svm_problem *prob, const struct svm_parameter *param);
void svm_cross_validation(const struct svm_problem *prob, const struct svm_parameter *param,
                          int nr_fold, double *target);

/* 0, or -1 on failure. */
int svm_save_model(const char *model_file_name, const struct svm_model *model);
struct svm_model *svm_load_model(const char *model_file_name);

int svm_get_svm_type(const struct svm_model *model);
int svm_get_nr_class(const struct svm_model *model);
int svm_get_nr_sv(const struct svm_model *model);
void svm_get_labels(const struct svm_model *model, int *label);
void svm_get_sv_indices(const struct svm_model *model, int *sv_indices);
double svm_get_svr_probability(const struct svm_model *model);
int svm_check_probability_model(const struct svm_model *model);

double svm_predict(const struct svm_model *model, const struct svm_node *x);
/* Writes one value per output. */
double svm_predict_values(const struct svm_model *model, const struct svm_node *x,
                          double *dec_values);
/* Writes k values, or none for a regression or a model without probabilities. */
double svm_predict_probability(const struct svm_model *model, const struct svm_node *x,
                               double *prob_estimates);

void svm_free_model_content(struct svm_model *model_ptr);
void svm_free_and_destroy_model(struct svm_model **model_ptr_ptr);
/* Frees the two weight arrays. */
void svm_destroy_param(struct svm_parameter *param);

/* Where the solver's log goes, for the whole process. NULL restores stdout. */
void svm_set_print_string_function(void (*print_func)(const char *));

#ifdef __cplusplus
}
#endif

#endif
