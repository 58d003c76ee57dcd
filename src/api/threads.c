/* csvm.h: the limit on threads for the whole process. */
#include "api/export.h"

#include "base/parallel.h"

void csvm_set_thread_limit(int threads)
{
    parallel_set_limit(threads > 0 ? (size_t)threads : 0);
}

int csvm_thread_limit(void)
{
    return (int)parallel_usual_threads();
}
