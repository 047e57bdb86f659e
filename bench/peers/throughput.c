/* Our side of throughput.py. It does one job twice, and prints the seconds that the second time
 * took and a sum of the values.
 *
 *     throughput read FILE           on all cores, unscaled
 *     throughput gaussian ROWS DIMS  on one thread, labels and class means included */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "data/generate.h"
#include "data/load.h"

static sx_status make_rows(char **argv, sx_raw_rows *rows, sx_error *error) {
    if (strcmp(argv[1], "read") == 0)
        return sx_load(&(sx_request){.path = argv[2]}, rows, error);
    sx_data_settings settings = sx_data_settings_default();
    settings.rows = strtoull(argv[2], NULL, 10);
    settings.dims = argv[3] ? strtoull(argv[3], NULL, 10) : 0;
    SX_TRY(sx_data_settings_resolve(&settings, error));
    return sx_generate(&settings, &(sx_context){.threads = 1}, rows, error);
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: throughput read FILE | throughput gaussian ROWS DIMS\n", stderr);
        return 2;
    }
    sx_raw_rows rows = {0};
    sx_error error;
    sx_status status = make_rows(argv, &rows, &error);
    sx_rows_free(&rows);
    double start = sx_now();
    if (status == SX_OK)
        status = make_rows(argv, &rows, &error);
    double seconds = sx_now() - start, sum = 0;
    for (size_t i = 0; status == SX_OK && i < rows.count * rows.dims; i++)
        sum += rows.x[i];
    sx_rows_free(&rows);
    if (status != SX_OK) {
        fprintf(stderr, "throughput: %s\n", error.message);
        return 1;
    }
    printf("%.9g %.17g\n", seconds, sum);
    return 0;
}
