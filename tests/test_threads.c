/* The parallel loop: who runs its items, and what becomes of the threads. */
#include <errno.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include "suites.h"

#include "base/parallel.h"

enum { THREADS = 4, OUTER = 7, INNER = 50 };

static atomic_int threads_started, threads_allowed = MOST_THREADS;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument)
{
    if (threads_started >= threads_allowed)
        return EAGAIN;
    threads_started++;
    return __real_pthread_create(thread, attributes, start, argument);
}
/* NOLINTEND(bugprone-reserved-identifier) */

struct meeting {
    csvm_context *context;
    size_t size;
    atomic_size_t arrived, numbers; /* a bit for each thread's number */
};

/* No item ends until all have begun, so the loop ends only if each has a thread of its own. */
static void attend(void *job, size_t item)
{
    (void)item;
    struct meeting *meeting = job;
    meeting->numbers |= (size_t)1 << parallel_thread(meeting->context);
    for (meeting->arrived++; meeting->arrived < meeting->size;)
        sched_yield();
}

static bool threads_meet(csvm_context *context, size_t size)
{
    struct meeting meeting = {context, size};
    return parallel_for(context, size, INFINITY, attend, &meeting) &&
           meeting.numbers == ((size_t)1 << size) - 1;
}

START_TEST(threads_are_started_once_and_woken_from_sleep)
{
    csvm_context_set_threads(test_context, THREADS);
    for (int round = 0; round < 3; round++) {
        ck_assert(threads_meet(test_context, THREADS));
        usleep(20000);
    }
    ck_assert_int_eq(threads_started, THREADS - 1);
}
END_TEST

static void meet_in_first_item(void *all_met, size_t item)
{
    if (item == 0)
        *(bool *)all_met = threads_meet(test_context, THREADS);
}

START_TEST(idle_threads_join_an_inner_loop)
{
    bool all_met = false;
    csvm_context_set_threads(test_context, THREADS);
    ck_assert(parallel_for(test_context, (size_t)_i, INFINITY, meet_in_first_item, &all_met));
    ck_assert(all_met);
}
END_TEST

static atomic_int visits[OUTER][INNER];
static atomic_bool is_number_in_use[MOST_THREADS];

static void visit(void *row, size_t item)
{
    size_t number = parallel_thread(test_context);
    if (number >= parallel_threads(test_context) ||
        atomic_exchange(&is_number_in_use[number], true))
        abort();
    ((atomic_int *)row)[item]++;
    is_number_in_use[number] = false;
}

static void visit_row(void *job, size_t item)
{
    (void)job;
    parallel_for(test_context, INNER, INFINITY, visit, visits[item]);
}

START_TEST(each_item_runs_once_as_the_count_of_threads_changes)
{
    enum { ROUNDS = 60 };
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        csvm_context_set_threads(test_context, 1 + draw_below(&seed, THREADS));
        ck_assert(parallel_for(test_context, OUTER, INFINITY, visit_row, NULL));
    }
    for (int i = 0; i < OUTER * INNER; i++)
        require(visits[i / INNER][i % INNER] == ROUNDS, "item %d", i);
}
END_TEST

START_TEST(a_short_loop_starts_no_thread)
{
    csvm_context_set_threads(test_context, THREADS);
    ck_assert(parallel_for(test_context, INNER, 1e3, visit, visits[0]));
    ck_assert_int_eq(visits[0][INNER - 1], 1);
    ck_assert_int_eq(threads_started, 0);
}
END_TEST

START_TEST(a_thread_that_cannot_start_only_means_fewer)
{
    threads_allowed = _i;
    csvm_context_set_threads(test_context, THREADS);
    ck_assert(threads_meet(test_context, 1 + (size_t)_i));
    ck_assert(parallel_for(test_context, OUTER, INFINITY, visit_row, NULL));
    ck_assert_int_eq(visits[OUTER - 1][INNER - 1], 1);
}
END_TEST

static int threads_of_new_context(void)
{
    csvm_context *context = csvm_context_new();
    int threads = csvm_context_threads(context);
    csvm_context_free(context);
    return threads;
}

START_TEST(the_variable_and_the_limit_bound_the_default)
{
    setenv("OMP_NUM_THREADS", "5,2", 1);
    ck_assert_int_eq(threads_of_new_context(), 5);
    csvm_set_thread_limit(3);
    ck_assert_int_eq(csvm_thread_limit(), 3);
    ck_assert_int_eq(threads_of_new_context(), 3);
    csvm_context_set_threads(test_context, 4);
    ck_assert_int_eq(csvm_context_threads(test_context), 4);
    csvm_set_thread_limit(0);
    ck_assert_int_eq(csvm_thread_limit(), 5);
    setenv("OMP_NUM_THREADS", "many", 1);
    int despite_nonsense = threads_of_new_context();
    unsetenv("OMP_NUM_THREADS");
    ck_assert_int_eq(despite_nonsense, threads_of_new_context());
}
END_TEST

static void *meet_until_told(void *is_told)
{
    csvm_context *context = csvm_context_new();
    csvm_context_set_threads(context, 2);
    while (!*(atomic_bool *)is_told)
        threads_meet(context, 2);
    csvm_context_free(context);
    return NULL;
}

static bool descendants_meet(int generations)
{
    pid_t child = fork();
    if (child == 0)
        _exit(!threads_meet(test_context, 2) ||
              (generations > 1 && !descendants_meet(generations - 1)));
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
}

/* The sanitizers' and emulators' own locks do not survive a fork beside a busy thread. */
START_TEST(a_child_has_threads_whenever_it_is_forked)
{
    atomic_bool is_told = false;
    pthread_t other = pthread_self();
    csvm_context_set_threads(test_context, 2);
    ck_assert(descendants_meet(2));
    bool has_other = !getenv("CIRCSVM_INSTRUMENTED");
    ck_assert(!has_other || pthread_create(&other, NULL, meet_until_told, &is_told) == 0);
    for (int round = 0; round < 8; round++) {
        ck_assert(threads_meet(test_context, 2));
        ck_assert(descendants_meet(2));
    }
    is_told = true;
    if (has_other)
        pthread_join(other, NULL);
}
END_TEST

START_TEST(idle_threads_end_before_a_fork_and_start_again)
{
    csvm_context_set_threads(test_context, 2);
    ck_assert(threads_meet(test_context, 2));
    ck_assert(descendants_meet(1));
    ck_assert(threads_meet(test_context, 2));
    ck_assert_int_eq(threads_started, 2);
}
END_TEST

SUITE(threads)
{
    tcase_add_test(tests, idle_threads_end_before_a_fork_and_start_again);
    tcase_add_test(tests, threads_are_started_once_and_woken_from_sleep);
    tcase_add_loop_test(tests, idle_threads_join_an_inner_loop, 1, 4);
    tcase_add_test(tests, each_item_runs_once_as_the_count_of_threads_changes);
    tcase_add_test(tests, a_short_loop_starts_no_thread);
    tcase_add_loop_test(tests, a_thread_that_cannot_start_only_means_fewer, 0, 3);
    tcase_add_test(tests, the_variable_and_the_limit_bound_the_default);
    tcase_add_test(tests, a_child_has_threads_whenever_it_is_forked);
}
