/* LIBSVM text, IDX, images, gzip, and the hash of what lies behind a path. */
#include <stdio.h>

#include "allocation/failing.h"
#include "reading.h"

TestSuite(formats, .timeout = 120);

Test(formats, libsvm_with_comments_queries_and_empty_rows) {
    cr_assert_str_eq(training_rows(file_of(
                         "# made by hand\n-1\n+1 qid:4 1:.5\t3:1e2 # a, b\r\n\n1 2:-0 \n", PLAIN)),
                     "0 0 0:- 0.5 0 100:+ 0 0 0:+");
    cr_assert_str_eq(training_rows(file_of("1 0:7\n0 1:8", PLAIN)), "7 0:+ 0 8:-");
    cr_assert_str_eq(training_rows(file_of("1 12:30 5 0\n2 12:45 6 1\n", WITH(.drop = "2"))),
                     "1 5:- 2 6:+");
    static const char *const broken[][2] = {
        {"1 1:1\n0 5:1 2:1\n", "line 2, column 7: \"2:1\" is out of order"},
        {"1 1:1\n0 1:1 900:1 2:1\n", "out of order"},
        {"1 1:1\n0 1:1 1:2\n", "out of order"},
        {"1 1:1\n0 1:1 7 3:1\n", "\"7\" is not an index:value pair"},
        {"1 1:1\n0 -1:1\n", "not an index:value pair"},
        {"1 1:1\n0 1:\n", "is a missing value"},
        {"1 1:1\n0 1:2x\n", "is not a number"},
        {"1 1:1\n0 1:nan\n", "is a missing value"},
        {"1 1:1\n0 1:1e200\n", "too large"},
        {"1 1:1\n0 1000001:1\n", "past the limit"},
        {"1 0:1\n0 1000000:1\n", "1000001 features"},
    };
    for (size_t i = 0; i < SX_COUNT(broken); i++)
        assert_contains(refusal(file_of(broken[i][0], PLAIN), 0), broken[i][1]);
    assert_contains(refusal(file_of("1 1:1\n0 2:1\n", WITH(.drop = "1")), 0), "are for tables");
}

#define BYTES(name, literal) scratch_bytes(name, literal, sizeof(literal) - 1)
#define TWO_ROWS "\0\0\0\2"

static sx_data_settings idx_pair(void) {
    BYTES("labels-idx1-ubyte", "\0\0\x08\1" TWO_ROWS "\7\3");
    return whole_file(BYTES("images-idx3-ubyte", "\0\0\x08\3" TWO_ROWS "\0\0\0\1\0\0\0\2"
                                                 "\1\xff\0\4"),
                      PLAIN);
}

Test(formats, idx_of_every_type) {
    sx_data_settings settings = idx_pair();
    cr_assert_str_eq(training_rows(settings), "1 255:+ 0 4:-");
    cr_assert_eq(run("gzip labels-idx1-ubyte").status, 0);
    BYTES("images-idx3-ubyte", "\0\0\x09\1" TWO_ROWS "\xff\2");
    cr_assert_str_eq(training_rows(settings), "-1:+ 2:-");
    BYTES("images-idx3-ubyte", "\0\0\x0b\1" TWO_ROWS "\xff\0\1\2");
    cr_assert_str_eq(training_rows(settings), "-256:+ 258:-");
    BYTES("images-idx3-ubyte", "\0\0\x0c\1" TWO_ROWS "\xff\xff\xff\xfe\0\1\0\0");
    cr_assert_str_eq(training_rows(settings), "-2:+ 65536:-");
    BYTES("images-idx3-ubyte", "\0\0\x0d\1" TWO_ROWS "\x3f\xc0\0\0\x80\0\0\0");
    cr_assert_str_eq(training_rows(settings), "1.5:+ 0:-");
    BYTES("images-idx3-ubyte", "\0\0\x0e\1" TWO_ROWS "\xc0\4\0\0\0\0\0\0\x3f\xf0\0\0\0\0\0\0");
    cr_assert_str_eq(training_rows(settings), "-2.5:+ 1:-");
}

Test(formats, damaged_idx_is_refused) {
    sx_data_settings settings = idx_pair();
    BYTES("images-idx3-ubyte", "\0\0\x0d\1" TWO_ROWS "\0\0\0\0\x7f\xc0\0\0");
    assert_contains(refusal(settings, 0), "image 2: value 1");
    BYTES("images-idx3-ubyte", "\0\0\x08\1" TWO_ROWS "\1");
    assert_contains(refusal(settings, 0), "cut short");
    BYTES("images-idx3-ubyte", "\0\0\x08\3" TWO_ROWS "\xff\xff\xff\xff\xff\xff\xff\xff");
    assert_contains(refusal(settings, 0), "the limit is 1000000");
    BYTES("images-idx3-ubyte", "\0\0\x08\1\0\0\0\3\1\2\3");
    assert_contains(refusal(settings, 0), "2 labels for 3 images");
    assert_contains(refusal(whole_file(scratch_path("labels-idx1-ubyte"), PLAIN), 0),
                    "Name the images file");
}

/* One column of grey pixels in 24 bits. A negative height stores them from the top. */
static void write_bmp(const char *name, int height, const char *levels, size_t cut) {
    unsigned char file[80] = {'B', 'M', [10] = 54, [14] = 40, [18] = 1, [26] = 1, [28] = 24};
    memcpy(file + 22, &height, 4);
    for (size_t i = 0; levels[i]; i++)
        memset(file + 54 + 4 * i, levels[i], 3);
    scratch_bytes(name, file, 54 + 4 * strlen(levels) - cut);
}

static sx_data_settings image_folder(void) {
    cr_assert_eq(run("mkdir -p pets/dog && touch pets/notes.txt pets/.hidden.png").status, 0);
    write_bmp("pets/dog/cat_1.BMP", 2, "\1\2", 0);
    write_bmp("pets/cat_2.bmp", -2, "\3\4", 0);
    write_bmp("pets/cat-10.bmp", -2, "\5\6", 0);
    return whole_file(scratch_path("pets"), PLAIN);
}

Test(formats, images_are_labelled_by_folder_or_name_and_read_from_the_top) {
    sx_data_settings settings = image_folder();
    cr_assert_str_eq(training_rows(settings), "5 6:- 3 4:- 2 1:+");
    assert_contains(notes_of(settings), "left out 1 file");
    write_bmp("pets/dog/x.bmp", 3, "\1\2\3", 0);
    assert_contains(refusal(settings, 2), "dog/x.bmp has 1 x 3 pixels");
    write_bmp("pets/dog/x.bmp", 2, "\1\2", 3);
    assert_contains(refusal(settings, 0), "x.bmp is cut short");
    write_bmp("pets/dog/x.bmp", 2000000, "\1", 0);
    assert_contains(refusal(settings, 0), "the limit is 1000000");
    scratch_file("pets/dog/x.bmp", "P5 1 2 255 ab");
    assert_contains(refusal(settings, 0), "is not a BMP, PNG or JPEG");
    cr_assert_eq(run("mkdir pets/dog/young").status, 0);
    assert_contains(refusal(settings, 0), "folders within folders");
}

/* Flat squares of 8 x 8 pixels, which JPEG keeps to within a level: black and white above red and
 * blue, whose grey levels by ITU-R BT.601 are 76 and 29. */
Test(formats, jpeg_baseline_progressive_and_grey_give_the_grey_levels) {
    const double levels[2][2] = {{0, 255}, {76, 29}};
    sx_problem problem = prepared(whole_file(source_path("tests/fixtures/jpeg"), PLAIN), 0);
    cr_assert(problem.train.rows == 3 && problem.train.dims == 16 * 16);
    for (size_t i = 0; i < 3 * 16 * 16; i++)
        cr_assert_float_eq(problem.train.x[i], levels[i / 128 % 2][i / 8 % 2], 1.5, "pixel %zu", i);
    sx_problem_free(&problem);
}

Test(formats, a_jpeg_that_is_cut_short_is_refused) {
    cr_assert_eq(run("cp -r '%s' jpeg", source_path("tests/fixtures/jpeg")).status, 0);
    for (int cut = 0; cut < 3; cut++) {
        cr_assert_eq(run("truncate -s -10 jpeg/colour_baseline.jpg").status, 0);
        assert_contains(refusal(whole_file(scratch_path("jpeg"), PLAIN), 0), "colour_baseline.jpg");
    }
}

Test(formats, one_image_is_one_row_to_predict) {
    sx_problem problem = prepared(image_folder(), 0);
    sx_dataset *dataset = NULL;
    sx_error error;
    assert_ok(sx_read_like(scratch_path("pets/cat_2.bmp"), &problem.schema, NULL, NULL, &dataset,
                           &error));
    cr_assert_str_eq(spelled(sx_dataset_matrix(dataset)), "3 4:-");
    sx_dataset_free(dataset);
    sx_problem_free(&problem);
    assert_contains(refusal(whole_file(scratch_path("absent.png"), PLAIN), 0), "cannot read");
}

Test(formats, gzip_is_undone_and_damage_to_it_is_noticed) {
    cr_assert_eq(
        run("printf '5,0\\n' | gzip > a; printf '6,1\\n' | gzip >> a; head -c -5 a > b").status, 0);
    cr_assert_str_eq(training_rows(whole_file(scratch_path("a"), PLAIN)), "5:- 6:+");
    assert_contains(refusal(whole_file(scratch_path("b"), PLAIN), 0), "cut short");
    cr_assert(freopen(scratch_path("a"), "r", stdin));
    cr_assert_str_eq(training_rows(whole_file("-", PLAIN)), "5:- 6:+");
}

static uint64_t content_of(const char *path) {
    uint64_t hash = 0;
    sx_error error;
    assert_ok(sx_content_hash(path, &hash, &error));
    return hash;
}

Test(formats, content_hashes_follow_all_that_is_read_and_nothing_else) {
    cr_assert_eq(content_of(scratch_file("a", "1,2")), content_of(scratch_file("b", "1,2")));
    cr_assert_neq(content_of(scratch_path("a")), content_of(scratch_file("b", "1,3")));
    const char *images = idx_pair().data;
    uint64_t before = content_of(images);
    BYTES("labels-idx1-ubyte", "\0\0\x08\1" TWO_ROWS "\3\7");
    cr_assert_neq(content_of(images), before);
    before = content_of(image_folder().data);
    cr_assert_eq(run("mv pets zoo && rm zoo/notes.txt").status, 0);
    cr_assert_eq(content_of(scratch_path("zoo")), before);
    cr_assert_eq(run("mv zoo/dog zoo/fox").status, 0);
    cr_assert_neq(content_of(scratch_path("zoo")), before);
    cr_assert_eq(sx_content_hash("-", &before, NULL), SX_ERR_INPUT);
}

static sx_status prepare(const void *settings, uint64_t *digest, sx_error *error) {
    sx_data_cache *cache = sx_data_cache_new();
    sx_problem problem;
    sx_status status = sx_problem_prepare(settings, cache, NULL, &problem, error);
    *digest = problem.data_hash + problem.reading.notes.count;
    sx_problem_free(&problem);
    sx_data_cache_free(cache);
    return status;
}

Test(formats, any_allocation_may_fail) {
    sx_data_settings table =
        file_of("Title\nid,a,b,y\n1,2,?,\"x,\"\n2,3,4,z\n3,5,6,z\n4,1,1,\n",
                WITH(.drop = "a", .missing = SX_MISSING_MEAN, .scale = SX_SCALE_STANDARD));
    table.test = table.data;
    sx_data_settings generated = sx_data_settings_default();
    generated.folds = 2;
    const sx_data_settings all[] = {
        table, generated, idx_pair(), image_folder(),
        whole_file(scratch_file("sparse", "1 1:1\n0 2:1\n"), WITH(.encoding = "latin1"))};
    for (size_t i = 0; i < SX_COUNT(all); i++)
        fail_each_allocation(all[i].data, prepare, &all[i]);
}
