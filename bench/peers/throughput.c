/* Our side of throughput.py. It does one job twice, and prints the seconds that the second time
 * took and a sum of the values.
 *
 *     throughput read FILE           sx_read on all cores, unscaled
 *     throughput gaussian ROWS DIMS  on one thread, labels and class means included */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "data/generate.h"

/* Both give the seconds that making the rows took, and their sum. */

static double sum_of(sx_features x) {
    double sum = 0;
    for (size_t k = 0; k < (x.starts ? x.starts[x.rows] : x.rows * x.dims); k++)
        sum += x.values[k];
    return sum;
}

static sx_status read_rows(char **argv, double *seconds, double *sum, sx_error *error) {
    sx_dataset *dataset = NULL;
    double start = sx_now();
    SX_TRY(sx_read(argv[2], &(sx_read_options){.scale = SX_SCALE_NONE}, NULL, &dataset, error));
    *seconds = sx_now() - start;
    *sum = sum_of(sx_dataset_data(dataset)->x);
    sx_dataset_free(dataset);
    return SX_OK;
}

static sx_status generate_rows(char **argv, double *seconds, double *sum, sx_error *error) {
    sx_data_settings settings = sx_data_settings_default();
    settings.rows = strtoull(argv[2], NULL, 10);
    settings.dims = argv[3] ? strtoull(argv[3], NULL, 10) : 0;
    SX_TRY(sx_data_settings_resolve(&settings, error));
    sx_raw_rows rows = {0};
    double start = sx_now();
    sx_status status = sx_generate(&settings, &(sx_context){.threads = 1}, &rows, error);
    *seconds = sx_now() - start;
    *sum = status == SX_OK ? sum_of(sx_storage_features(&rows.x)) : 0;
    sx_rows_free(&rows);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: throughput read FILE | throughput gaussian ROWS DIMS\n", stderr);
        return 2;
    }
    sx_error error;
    sx_status status = SX_OK;
    double seconds = 0, sum = 0;
    for (int round = 0; round < 2 && status == SX_OK; round++)
        status = (strcmp(argv[1], "read") == 0 ? read_rows : generate_rows)(argv, &seconds, &sum,
                                                                            &error);
    if (status != SX_OK) {
        fprintf(stderr, "throughput: %s\n", error.message);
        return 1;
    }
    printf("%.9g %.17g\n", seconds, sum);
    return 0;
}
