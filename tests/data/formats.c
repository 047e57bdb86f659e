/* LIBSVM text, ARFF, arrays, images, files of labels, archives, and the hash of what lies behind a
 * path. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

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
    cr_assert_str_eq(training_rows(file_of("1 3:1 1:2\n2 2:1\n3\n", PLAIN)),
                     "2 0 1:1 0 1 0:2 0 0 0:3");
    static const char *const broken[][2] = {
        {"1 1:1\n0 1:1 9:1 1:2\n", "line 2: index 1 has two values"},
        {"1,2 1:1\n0,1 1:1\n", "multi-label"},
        {"1 1:1\n0 1:1 7 3:1\n", "\"7\" is not an index:value pair"},
        {"1 1:1\n0 -1:1\n", "not an index:value pair"},
        {"1 1:1\n0 1:\n", "is a missing value"},
        {"1 1:1\n0 1:2x\n", "is not a number"},
        {"1 1:1\n0 1:nan\n", "is a missing value"},
        {"1 1:1\n0 1:1e200\n", "too large"},
        {"1 1:1\n0 100000001:1\n", "past the limit"},
        {"1 0:1\n0 100000000:1\n", "100000001 features"},
    };
    for (size_t i = 0; i < SX_COUNT(broken); i++)
        assert_contains(refusal(file_of(broken[i][0], PLAIN), 0), broken[i][1]);
    assert_contains(refusal(file_of("1 1:1\n0 2:1\n", WITH(.drop = "1")), 0), "are for tables");
}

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
    assert_contains(refusal(settings, 0), "row 2, column 1: nan is a missing value");
    BYTES("images-idx3-ubyte", "\0\0\x08\1" TWO_ROWS "\1");
    assert_contains(refusal(settings, 0), "cut short");
    BYTES("images-idx3-ubyte", "\0\0\x08\3" TWO_ROWS "\xff\xff\xff\xff\xff\xff\xff\xff");
    assert_contains(refusal(settings, 0), "the limit is 1000000");
    BYTES("images-idx3-ubyte", "\0\0\x08\1\0\0\0\3\1\2\3");
    assert_contains(refusal(settings, 0), "2 labels for 3 rows");
    assert_contains(refusal(whole_file(scratch_path("labels-idx1-ubyte"), PLAIN), 0),
                    "name the images file");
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
    cr_assert(problem.training.x.rows == 3 && problem.training.x.dims == 16 * 16);
    for (size_t i = 0; i < 3 * 16 * 16; i++)
        cr_assert_float_eq(problem.training.x.values[i], levels[i / 128 % 2][i / 8 % 2], 1.5,
                           "pixel %zu", i);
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
    cr_assert_str_eq(spelled(sx_dataset_data(dataset)), "3 4:-");
    sx_dataset_free(dataset);
    sx_problem_free(&problem);
    assert_contains(refusal(whole_file(scratch_path("absent.png"), PLAIN), 0), "cannot read");
}

Test(formats, a_transparent_png_shows_its_drawing) {
    /* Three pixels of black ink, or of white ink: opaque, 20% opaque and transparent. */
    sx_data_settings settings = whole_file(source_path("tests/fixtures/transparent"), PLAIN);
    cr_assert_str_eq(training_rows(settings), "0 204 255:- 255 51 0:+");
}

Test(formats, gzip_members_are_joined_and_standard_input_is_read) {
    cr_assert_eq(run("printf '5,0\\n' | gzip > a; printf '6,1\\n' | gzip >> a").status, 0);
    cr_assert_str_eq(training_rows(whole_file(scratch_path("a"), PLAIN)), "5:- 6:+");
    cr_assert(freopen(scratch_path("a"), "r", stdin));
    cr_assert_str_eq(training_rows(whole_file("-", PLAIN)), "5:- 6:+");
}

/* Each archive holds the lines "I,I % 2" for I from 0 to 99. No damage may pass for other data. */
Test(formats, archives_are_unpacked_and_damage_is_noticed) {
    static const char *const endings[] = {"gz", "bz2", "xz", "zst", "zip", "tar.gz"};
    const char *text = "";
    for (int i = 0; i < 100; i++)
        text = text_of("%s%d,%d\n", text, i, i % 2);
    uint64_t hash = hash_of(file_of(text, PLAIN), 0);
    for (size_t i = 0; i < SX_COUNT(endings); i++) {
        const char *path = source_path(text_of("tests/fixtures/archives/rows.%s", endings[i]));
        cr_expect_eq(hash_of(whole_file(path, PLAIN), 0), hash, "%s", endings[i]);
        unsigned char bytes[1024];
        FILE *file = fopen(path, "rb");
        size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        assert_contains(refusal(whole_file(scratch_bytes("cut", bytes, 120), PLAIN), 0),
                        "cannot unpack");
        for (size_t at = 10; at < size; bytes[at] ^= 4, at += 7) {
            bytes[at] ^= 4;
            sx_data_settings damaged = whole_file(scratch_bytes("damaged", bytes, size), PLAIN);
            sx_problem problem;
            if (sx_problem_prepare(&damaged, NULL, NULL, &problem, NULL) == SX_OK)
                cr_expect_eq(problem.data_hash, hash, "%s, byte %zu", endings[i], at);
            sx_problem_free(&problem);
        }
    }
    assert_contains(refusal(whole_file(source_path("tests/fixtures/archives/two.zip"), PLAIN), 0),
                    "several files, such as a.csv and b.csv");
}

Test(formats, arff_as_weka_and_openml_write_it) {
    static const char *const ways[] = {
        "% by hand\n@RELATION r\n\n@ATTRIBUTE a REAL\n@attribute 'b c'{2,'x, y'}\n@attribute k "
        "{no,yes}\n"
        "@DATA\n% first\n1.5, 2, no\n0,'x, y',yes % last\n",
        "@relation r\r\n@attribute a numeric\r\n@attribute b {2,\"x, y\"}\r\n@attribute k "
        "{no,yes}\r\n"
        "@data\r\n{0 1.5}\r\n{1 \"x, y\", 2 yes}",
        "@relation r\n@attribute class {0,1}\n@attribute who string\n@attribute a real\n@attribute "
        "b {2,x}\n"
        "@data\n0\t'it\\'s'\t1.5\t2\n1 'say \"b\"' 0 x\n",
    };
    for (size_t i = 0; i < SX_COUNT(ways); i++)
        cr_expect_str_eq(training_rows(file_of(ways[i], PLAIN)), "1.5 1 0:- 0 0 1:+", "%s",
                         ways[i]);
    static const char *const broken[][2] = {
        {"", "without a @data line"},
        {"@data\n1,n\n?,y\n", "line 6, column 1 (a): \"?\" is a missing value"},
        {"@data\n1,n\n2,y,3\n", "line 6: 3 fields"},
        {"@data\n{1 y, 0 2}\n", "line 5: this sparse row does not end"},
        {"@data\n{2 y}\n", "line 5: the indices of a sparse row"},
        {"@data\n1,n,{5}\n", "line 5: a row's weight"},
    };
    for (size_t i = 0; i < SX_COUNT(broken); i++)
        assert_contains(
            refusal(file_of(text_of("@relation r\n@attribute a real\n@attribute k {n,y}\n%s",
                                    broken[i][0]),
                            PLAIN),
                    0),
            broken[i][1]);
}

static const char *npy(const char *name, const char *type, const char *order, const char *shape,
                       const void *values, size_t size) {
    char file[256] = "\x93NUMPY\1\0\x76";
    snprintf(file + 10, 119, "%-117s\n",
             text_of("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }", type, order, shape));
    memcpy(file + 128, values, size);
    return scratch_bytes(name, file, 128 + size);
}

#define NPY(name, type, order, shape, ...) \
    npy(name, type, order, shape, __VA_ARGS__, sizeof(__VA_ARGS__))

Test(formats, numpy_arrays_of_every_type_and_order) {
    sx_read_options labelled = {.labels =
                                    NPY("y.npy", "<U1", "False", "(2,)", (uint32_t[]){0xe4, 'b'})};
    const char *const arrays[] = {
        NPY("a", "<f8", "False", "(2, 2)", (double[]){1, -2, 3, 0}),
        NPY("b", "<f4", "True", "(2, 2)", (float[]){1, 3, -2, -0.0F}),
        NPY("c", "<f2", "False", "(2L, 1L, 2L)", (uint16_t[]){0x3c00, 0xc000, 0x4200, 0}),
        NPY("d", "<i8", "False", "(2, 2)", (int64_t[]){1, -2, 3, 0}),
        NPY("e", ">i2", "False", "(2, 2)", (uint8_t[]){0, 1, 255, 254, 0, 3, 0, 0}),
        NPY("f", "|i1", "True", "(2, 2)", (int8_t[]){1, 3, -2, 0}),
    };
    for (size_t i = 0; i < SX_COUNT(arrays); i++)
        cr_expect_str_eq(training_rows(whole_file(arrays[i], labelled)), "1 -2:+ 3 0:-", "%s",
                         arrays[i]);
    assert_contains(refusal(whole_file(arrays[0], PLAIN), 0), "set labels");
    assert_contains(refusal(whole_file(arrays[0], WITH(.labels = arrays[3])), 0), "one-hot");
    assert_contains(refusal(whole_file(NPY("g", "|O", "False", "(2,)", "pickle"), labelled), 0),
                    "Python objects");
    assert_contains(
        refusal(whole_file(NPY("g", "<f8", "False", "(2,)", (double[]){1}), labelled), 0),
        "cut short");
    const char *gap = NPY("g", "<f8", "False", "(3,)", (double[]){1, NAN, 3});
    labelled = WITH(.labels = NPY("y.npy", "|b1", "False", "(3, 1)", (bool[]){0, 0, 1}));
    assert_contains(refusal(whole_file(gap, labelled), 0), "row 2, column 1: nan is a missing");
    labelled.missing = SX_MISSING_DROP;
    cr_assert_str_eq(training_rows(whole_file(gap, labelled)), "1:- 3:+");
}

Test(formats, a_file_of_labels_as_people_save_it) {
    static const char *const ways[] = {
        "0\n1\n0\n",
        "0.0e+00\r\n1.0e+00\r\n0.0e+00",
        "0 1 0\n",
        "0,1,0",
        "label\n0\n1\n0\n",
        "kind\nno\nyes\nno\n",
        ",0\n0,0\n1,1\n2,0\n",
        "\"\",\"x\"\n\"1\",\"a\"\n\"2\",\"b\"\n\"3\",\"a\"\n",
        "\"x\"\n\"p\" 0\n\"q\" 1\n\"r\" 0\n",
        "file kind\na.png 0\nb.png 1\nc.png 0\n",
        "not spam\nspam\nnot spam\n",
        "class,id,w\n0,7,1\n1,8,1\n0,9,1\n",
    };
    static const char *const rows[] = {"5\n6\n7\n", "x\n5\n6\n7\n", "1:5\n1:6\n1:7\n"};
    for (size_t i = 0; i < SX_COUNT(ways) * SX_COUNT(rows); i++) {
        sx_read_options options = {.labels = scratch_file("y", ways[i / SX_COUNT(rows)])};
        cr_expect_str_eq(training_rows(file_of(rows[i % SX_COUNT(rows)], options)), "5:- 6:+ 7:-",
                         "%zu", i);
    }
    static const char *const broken[][2] = {{"0\n1\n", "2 labels for 3 rows"},
                                            {"0\n1\n0\n1\n", "4 labels for 3 rows"},
                                            {"label\n0\n1\n", "2 labels for 3 rows"},
                                            {"0,1,0\n1,0,0\n0,0,1\n", "keep only the labels"},
                                            {"a,u\nb,v\nb,u\n", "keep only the labels"}};
    for (size_t i = 0; i < SX_COUNT(broken); i++)
        assert_contains(
            refusal(file_of(rows[0], WITH(.labels = scratch_file("y", broken[i][0]))), 0),
            broken[i][1]);
    sx_data_settings settings = file_of(rows[0], WITH(.labels = scratch_file("y", ways[0])));
    settings.test = scratch_file("test", "6\n5\n");
    assert_contains(refusal(settings, 0), "set test_labels");
    settings.test_labels = scratch_file("test-y", "1\n0\n");
    sx_problem problem = prepared(settings, 0);
    cr_assert_str_eq(spelled(&problem.testing), "6:+ 5:-");
    sx_problem_free(&problem);
}

/* pandas writes a missing label as "", which with the header leaves one line for each row. */
Test(formats, a_header_does_not_stand_in_for_a_missing_label) {
    cr_assert_eq(
        run("seq 40 >x; (echo kind; echo '\"\"'; seq 39 | sed 's/.*[0-4]$/a/; s/.*[5-9]$/b/') >y")
            .status,
        0);
    assert_contains(refusal(whole_file(scratch_path("x"), WITH(.labels = scratch_path("y"))), 0),
                    "If it is a header, one label is lacking");
}

Test(formats, a_tar_archive_need_not_be_compressed) {
    uint64_t hash = hash_of(file_of("1,0\n2,1\n", PLAIN), 0);
    static const char *const kinds[] = {"gnu", "pax"};
    for (size_t i = 0; i < SX_COUNT(kinds); i++) {
        cr_assert_eq(run("tar --format %s -cf rows.tar data.txt", kinds[i]).status, 0);
        cr_expect_eq(hash_of(whole_file(scratch_path("rows.tar"), PLAIN), 0), hash);
    }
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

Test(formats, other_bytes_than_were_hashed_are_refused) {
    sx_data_settings settings = file_of("5,0\n6,1\n", PLAIN);
    settings.contents.data = content_of(settings.data);
    cr_assert_str_eq(training_rows(settings), "5:- 6:+");
    scratch_file("data.txt", "5,1\n6,0\n");
    assert_contains(refusal(settings, 0), "has changed");
}

static void *truncate_soon(void *path) {
    usleep(2000);
    return truncate(path, 600) ? path : NULL;
}

Test(formats, a_file_that_is_truncated_while_it_is_read_gives_one_version_or_an_error) {
    cr_assert_eq(run("yes '5,0\n6,1' | head -c 8000000 > long").status, 0);
    sx_data_settings settings = whole_file(scratch_path("long"), PLAIN);
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, truncate_soon, (void *)settings.data), 0);
    sx_problem problem;
    sx_error error;
    if (sx_problem_prepare(&settings, NULL, NULL, &problem, &error) == SX_OK)
        cr_assert(problem.training.x.rows == 150 || problem.training.x.rows == 2000000);
    else
        assert_contains(error.message, "changed while it was read");
    sx_problem_free(&problem);
    pthread_join(thread, NULL);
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
        whole_file(awkward("text-columns.csv"), PLAIN),
        whole_file(awkward("small.arff"), PLAIN),
        whole_file(awkward("unsorted.libsvm"), PLAIN),
        whole_file(awkward("separate-X.txt"), WITH(.labels = awkward("separate-y.txt"))),
        table,
        generated,
        idx_pair(),
        image_folder(),
        whole_file(scratch_file("sparse", "1 1:1\n0 2:1\n"), WITH(.encoding = "latin1"))};
    for (size_t i = 0; i < SX_COUNT(all); i++)
        fail_each_allocation(all[i].data, prepare, &all[i]);
}
