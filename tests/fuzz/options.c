/* svm-grid's options, which include svm-train's, as words between blanks. Those that are taken are
 * trained with. No file is opened. */
#include <setjmp.h>

#include "fuzz.h"

#define main grid_main
#include "svm-grid.c" /* NOLINT(bugprone-suspicious-include): for its read_request() */

enum { MOST_WORDS = 40 };

static jmp_buf refusal;

static void refuse(int status)
{
    longjmp(refusal, 1 + status);
}

static bool split_words(char *text, const char **words)
{
    size_t count = 0;
    while (text && count < MOST_WORDS)
        words[count++] = strsep(&text, " ");
    words[count] = NULL;
    for (size_t i = 0; i < count; i++)
        if (strncmp(words[i], "--help", 6) == 0 || strncmp(words[i], "--version", 9) == 0)
            return false; /* they end the process */
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static struct program program;
    static struct request request;
    static struct search search;
    char *text = strndup((const char *)bytes, size);
    const char *words[MOST_WORDS + 1];
    request = (struct request){0};
    search = (struct search){0};
    program_start(&program);
    program.before_exit = refuse;
    if (setjmp(refusal) == 0) {
        if (split_words(text, words)) {
            read_request(&program, words, &request, &search);
            csvm_options_set(program.context, program.options, CSVM_TYPE, search.axes->values[0]);
            csvm_model *model = train_briefly(fuzz_rows(), program.options);
            if (model)
                must_predict(model, fuzz_rows());
            csvm_model_free(model);
        }
    }
    csvm_options_free(program.options);
    csvm_context_free(program.context);
    free(request.training.weights);
    csvm_encoding_free(request.training.table.encoding);
    free(text);
    return 0;
}
