/* Under Wine there is no fork, so run.sh starts this program once for each test, in a folder that
 * it has prepared. CIRCSVM_TEST names the test; without it, all the names are printed. */
#include "workplace.h"

#include <malloc.h>
#include <windows.h>

#include "harness.h"

void __real__tcase_add_test(TCase *tests, const TTest *test, int signal, int status, int first,
                            int end);

void __wrap__tcase_add_test(TCase *tests, const TTest *test, int signal, int status, int first,
                            int end)
{
    const char *wanted = getenv("CIRCSVM_TEST");
    for (int i = first; i < end; i++) {
        char name[256];
        snprintf(name, sizeof name, "%s:%d", test->name, i);
        if (!wanted)
            puts(name);
        else if (strcmp(name, wanted) == 0)
            __real__tcase_add_test(tests, test, signal, status, i, i + 1);
    }
}

bool workplace_open(void)
{
    if (!getenv("CIRCSVM_TEST"))
        exit(EXIT_SUCCESS);
    return true;
}

void workplace_close(void)
{
}

void workplace_enter(void)
{
}

/* Wine lends us the host's sh, on whose PATH run.sh has put the Windows programs. */
int workplace_run(const char *command)
{
    typedef LONG WINAPI spawner(const char *const *words, int waits);
    spawner *spawn =
        (spawner *)(void (*)(void))GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
    require(spawn, "these tests run under Wine only");
    const char *in_folder = format("cd \"$CIRCSVM_FOLDER\" && %s", command);
    return spawn((const char *[]){"/bin/sh", "-c", in_folder, NULL}, true);
}

void *workplace_aligned(size_t alignment, size_t bytes)
{
    return until_end(_aligned_malloc(bytes, alignment), _aligned_free);
}
