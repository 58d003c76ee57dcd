/* The file of svm-grid -resume, for a search of one type or two. */
#include <setjmp.h>

#include "fuzz.h"
#include "search/record.h"

static jmp_buf refusal;

static void refuse(int status)
{
    longjmp(refusal, status);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static struct search search;
    struct program program = {.context = fuzz_context(), .report = stdout, .before_exit = refuse};
    search = (struct search){.metric = size % 3 ? CSVM_ACCURACY : CSVM_SQUARED_ERROR};
    search.axes[CSVM_AXIS_TYPE] = (struct axis){.count = 1 + size % 2, .values = {0, 5}};
    axis_set_range(&search.axes[CSVM_AXIS_COST], -1, 3, 2);
    axis_set_range(&search.axes[CSVM_AXIS_GAMMA], 1, -1, -2);
    search_lay_out(&program, &search);
    if (setjmp(refusal) == 0) {
        struct record_lines lines;
        lines_open(&lines, &program, fuzz_file(bytes, size));
        record_lacks_folds(&lines);
        record_resume(&(struct record){&program, &search}, &lines, stdout);
        search_conclude(&search, stdout);
    }
    search_free(&search);
    return 0;
}
