#include "base/output.h"

#include <unistd.h>

#include "support/support.h"

static sx_error error;

static sx_status write_text(const char *path, bool replace, const char *text, int *lock) {
    sx_output output;
    SX_TRY(sx_output_open(&output, path, replace, &error));
    fputs(text, output.stream);
    return lock ? sx_output_commit_locked(&output, lock, &error)
                : sx_output_commit(&output, &error);
}

static void assert_files(const char *names) {
    cr_assert_str_eq(run("echo $(ls -A)").out, names);
}

Test(output, appears_only_when_committed) {
    const char *path = scratch_path("a");
    sx_output output;
    assert_ok(sx_output_open(&output, path, false, &error));
    fputs("half", output.stream);
    fflush(output.stream);
    cr_assert_neq(access(path, F_OK), 0);
    sx_output_abandon(&output);
    assert_files("\n");
    assert_ok(write_text(scratch_path("new/folder/a"), false, "whole", NULL));
    cr_assert_str_eq(run("cat new/folder/*").out, "whole");
}

Test(output, replaces_only_on_request_and_never_an_input) {
    const char *path = scratch_file("a", "old"), *link = scratch_path("link");
    cr_assert_eq(symlink(path, link), 0);
    cr_assert_eq(write_text(path, false, "new", NULL), SX_ERR_INPUT);
    assert_contains(error.message, "--force");
    cr_assert_eq(sx_output_allowed(link, true, &path, 1, &error), SX_ERR_INPUT);
    assert_contains(error.message, "also an input");
    cr_assert_eq(sx_output_allowed(scratch_path("folder/"), true, NULL, 0, &error), SX_ERR_INPUT);
    assert_ok(write_text(link, true, "new", NULL));
    cr_assert_str_eq(file_text(path), "new");
    assert_files("a link\n");
}

Test(output, does_not_replace_a_file_that_appeared_meanwhile) {
    sx_output output;
    assert_ok(sx_output_open(&output, scratch_path("a"), false, &error));
    const char *path = scratch_file("a", "theirs");
    cr_assert_eq(sx_output_commit(&output, &error), SX_ERR_INPUT);
    cr_assert_str_eq(file_text(path), "theirs");
    assert_files("a\n");
}

Test(output, a_lock_follows_the_file_through_its_replacements) {
    const char *path = scratch_path("a");
    int lock = -1, second = -1;
    for (int i = 0; i < 3; i++) {
        assert_ok(write_text(path, i > 0, text_of("%d", i), &lock));
        cr_assert_eq(sx_output_lock(path, &second, &error), SX_ERR_INPUT);
        cr_assert_eq(sx_output_allowed(path, true, NULL, 0, &error), SX_ERR_INPUT);
        cr_assert_eq(write_text(path, true, "intruder", NULL), SX_ERR_INPUT);
        assert_contains(error.message, "still running");
    }
    cr_assert_str_eq(file_text(path), "2");
    close(lock);
    assert_ok(sx_output_lock(path, &second, &error));
    close(second);
}

Test(output, only_its_own_leftovers_are_removed) {
    run("touch a a.123.partial a.partial a.1.partial.txt ab.123.partial");
    sx_output_remove_leftovers(scratch_path("a"));
    cr_assert_str_eq(run("echo $(LC_ALL=C ls)").out,
                     "a a.1.partial.txt a.partial ab.123.partial\n");
}

Test(output, a_full_device_is_an_error) {
    cr_assert_eq(write_text("/dev/full", false, "text", NULL), SX_ERR_SYSTEM);
    assert_contains(error.message, "No space left");
}
