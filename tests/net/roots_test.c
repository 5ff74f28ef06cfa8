/* Android's folder of root certificates. */
#include "support/testing.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "net/roots.h"

static void write_file(const char *name, const char *text) {
    FILE *file = fopen(name, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

static void a_folder_gives_its_files_on_lines_of_their_own(void **state) {
    (void)state;
    char folder[] = "/tmp/syntity-roots-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_false(chdir(folder) || mkdir("folder", 0700) || symlink("absent", "broken.0"));
    syn_buffer bundle = {0};
    syn_roots_gather("absent", &bundle);
    syn_roots_gather(folder, &bundle);
    assert_int_equal(bundle.length, 0);

    write_file("01419da9.0", "one");
    write_file("04f60c28.0", "two");
    syn_roots_gather(folder, &bundle);
    const char *text = syn_buffer_text(&bundle).data;
    assert_string_equal(text, text[0] == 'o' ? "one\ntwo\n" : "two\none\n");
    syn_buffer_free(&bundle);
    assert_false(remove("01419da9.0") || remove("04f60c28.0") || remove("broken.0") ||
                 remove("folder") || remove(folder));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_gives_its_files_on_lines_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
