/* An output is written wherever a plain fopen could write it, and replaced whole where it can be.
 */
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shell.h"
#include "suites.h"

enum { USER = 4321, OWNER = 4322, SHARED_GROUP = 4323, OTHER_GROUP = 4324 };

static const char OLD[] = "the old text, which is longer\n", NEW[] = "new\n";

static int sync_error;
static const char *text_at_sync;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
int __real_fsync(int descriptor);

int __wrap_fsync(int descriptor)
{
    text_at_sync = access("out", R_OK) == 0 ? read_file("out") : NULL;
    errno = sync_error;
    return sync_error ? -1 : __real_fsync(descriptor);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static csvm_status write_new(const char *path, bool commits)
{
    csvm_output *output = NULL;
    csvm_status status = csvm_output_check(test_context, path);
    status = status ? status : csvm_output_open(test_context, path, &output);
    if (output) {
        csvm_output_text(output, NEW);
        status = (commits ? csvm_output_commit : csvm_output_flush)(test_context, output);
    }
    csvm_output_close(output);
    return status;
}

/* Giving up leaves the file as it was, and a commit writes it. */
static void require_written(const char *path)
{
    const char *before = read_file(path);
    require_ok(write_new(path, false));
    ck_assert_str_eq(read_file(path), before);
    require_ok(write_new(path, true));
    ck_assert_str_eq(read_file(path), NEW);
}

static const char *text_behind(int descriptor)
{
    char *text = scratch(sizeof OLD, 1);
    ck_assert_int_ge(read(descriptor, text, sizeof OLD - 1), 0);
    return text;
}

START_TEST(a_reader_of_the_old_file_keeps_all_of_it)
{
    write_file("out", OLD);
    int reader = open("out", O_RDONLY);
    require_written("out");
    ck_assert_str_eq(text_behind(reader), OLD);
}
END_TEST

START_TEST(the_new_file_is_synced_before_the_old_one_goes)
{
    write_file("out", OLD);
    sync_error = EIO;
    ck_assert_int_eq(write_new("out", true), CSVM_IO_ERROR);
    ck_assert_str_eq(read_file("out"), OLD);
    sync_error = _i == 0 ? 0 : EINVAL;
    text_at_sync = NULL;
    require_written("out");
    ck_assert_pstr_eq(text_at_sync, OLD);
}
END_TEST

START_TEST(an_open_temporary_file_gets_the_result)
{
    write_file("out", "");
    int holder = open("out", O_RDONLY);
    require_written("out");
    ck_assert_str_eq(text_behind(holder), NEW);
}
END_TEST

START_TEST(a_descriptor_gets_the_result)
{
    write_file("out", OLD);
    int holder = open("out", O_RDWR);
    const char *path = format("/dev/fd/%d", holder);
    if (_i == 1)
        ck_assert_int_eq(unlink("out"), 0);
    if (_i == 2)
        ck_assert_int_eq(symlink(path, "link"), 0);
    require_written(_i == 2 ? "link" : path);
    ck_assert_str_eq(text_behind(holder), NEW);
    ck_assert_str_eq(succeeds("ls -A | grep -c 'tmp\\|deleted' || true").out, "0\n");
}
END_TEST

START_TEST(a_second_hard_link_gets_the_result)
{
    write_file("out", OLD);
    succeeds("ln out second");
    require_written("out");
    ck_assert_str_eq(read_file("second"), NEW);
}
END_TEST

/* Permissions do not bind root, who therefore acts as a user of two groups. */
static void become_a_user(void)
{
    if (geteuid() == 0)
        require(chmod(".", 0755) == 0 && setgroups(1, &(gid_t){SHARED_GROUP}) == 0 &&
                    setegid(USER) == 0 && seteuid(USER) == 0,
                "cannot change user");
}

/* A process that has changed user cannot be inspected, as the leak checker must. */
static void become_oneself(void)
{
    require(seteuid(getuid()) == 0 && setegid(getgid()) == 0, "cannot change user");
    prctl(PR_SET_DUMPABLE, 1);
}

START_TEST(a_writable_file_in_a_closed_folder_is_written)
{
    succeeds("mkdir folder && echo old >folder/out && chmod 666 folder/out");
    ck_assert_int_eq(chmod("folder", _i == 0 ? 0555 : 01777), 0);
    become_a_user();
    require_written("folder/out");
    become_oneself();
    ck_assert_str_eq(succeeds("chmod 755 folder; ls -A folder").out, "out\n");
}
END_TEST

START_TEST(the_group_and_mode_are_kept)
{
    gid_t group = _i == 2 ? OTHER_GROUP : SHARED_GROUP;
    succeeds("mkdir -m 777 folder && echo old >folder/out");
    ck_assert_int_eq(chown("folder/out", OWNER, group), 0);
    ck_assert_int_eq(chmod("folder/out", 0766), 0);
    if (_i > 0)
        become_a_user();
    require_written("folder/out");
    become_oneself();
    struct stat status;
    ck_assert_int_eq(stat("folder/out", &status), 0);
    ck_assert_uint_eq(status.st_gid, group);
    ck_assert_uint_eq(status.st_mode & 0777, 0766);
    ck_assert_uint_eq(status.st_uid, _i == 1 ? USER : OWNER);
}
END_TEST

START_TEST(a_bind_mounted_file_is_written)
{
    succeeds("echo old >outside; echo hidden >out; svm-train -q inputs/clean.txt plain");
    succeeds("unshare -rm sh -c 'mount --bind outside out && svm-train -q inputs/clean.txt out'");
    require_same_file("outside", "plain");
    ck_assert_str_eq(succeeds("ls -A | grep -c tmp || true").out, "0\n");
}
END_TEST

SUITE(outputs)
{
    tcase_add_test(tests, a_reader_of_the_old_file_keeps_all_of_it);
    tcase_add_loop_test(tests, the_new_file_is_synced_before_the_old_one_goes, 0, 2);
    tcase_add_test(tests, an_open_temporary_file_gets_the_result);
    tcase_add_loop_test(tests, a_descriptor_gets_the_result, 0, 3);
    tcase_add_test(tests, a_second_hard_link_gets_the_result);
    tcase_add_loop_test(tests, a_writable_file_in_a_closed_folder_is_written, 0, 2);
    /* Only root can give a file away, and not every system lets a process have mounts of its own.
     */
    if (geteuid() == 0)
        tcase_add_loop_test(tests, the_group_and_mode_are_kept, 0, 3);
    if (system("unshare -rm true 2>/dev/null") == 0)
        tcase_add_test(tests, a_bind_mounted_file_is_written);
}
