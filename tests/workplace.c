#include "workplace.h"

#include <ftw.h>
#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"

static char run_folder[PATH_MAX], data_folder[PATH_MAX];

static bool prepend(const char *variable, const char *first)
{
    const char *rest = getenv(variable);
    char *value = NULL;
    if (asprintf(&value, "%s:%s", first, rest ? rest : "") < 0)
        return false;
    bool ok = setenv(variable, value, 1) == 0;
    free(value);
    return ok;
}

static bool find_programs(void)
{
    const char *folder = getenv("CIRCSVM_PROGRAMS");
    if (!folder || *folder != '/')
        return false;
    char trainer[PATH_MAX];
    snprintf(trainer, sizeof trainer, "%s/svm-train", folder);
    /* A sanitizer's usual exit status is 1, which would pass for a refusal. */
    return access(trainer, X_OK) == 0 && prepend("PATH", folder) &&
           prepend("ASAN_OPTIONS", "exitcode=99") && prepend("UBSAN_OPTIONS", "exitcode=99");
}

static void give_up(const char *what)
{
    perror(what);
    exit(EXIT_FAILURE);
}

bool workplace_open(void)
{
    if (!find_programs())
        return false;
    const char *temporary = getenv("TMPDIR");
    snprintf(run_folder, sizeof run_folder, "%s/circsvm-tests-XXXXXX",
             temporary ? temporary : "/tmp");
    if (!realpath("tests/data", data_folder))
        give_up("tests/data");
    if (!mkdtemp(run_folder))
        give_up(run_folder);
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void workplace_close(void)
{
    if (nftw(run_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0)
        give_up(run_folder);
}

void workplace_enter(void)
{
    char *folder = format("%s/XXXXXX", run_folder);
    require(mkdtemp(folder) && chdir(folder) == 0 &&
                symlink(format("%s/inputs", data_folder), "inputs") == 0 &&
                symlink(format("%s/models", data_folder), "models") == 0,
            "cannot prepare %s", folder);
}

int workplace_run(const char *command)
{
    int status = system(command);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void *workplace_aligned(size_t alignment, size_t bytes)
{
    void *memory = NULL;
    require(posix_memalign(&memory, alignment, bytes) == 0, "no memory");
    return until_end(memory, free);
}
