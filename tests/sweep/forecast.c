#include "sweep/forecast.h"

#include <math.h>

#include "support/support.h"

/* Ten cells that each take three samples of 2 s. */
Test(forecast, is_exact_for_equal_cells) {
    sx_forecast forecast = {.unseen = 10};
    double booked_s[10];
    for (int task = 0; task < 30; task++) {
        int round = task / 10;
        if (round == 0)
            booked_s[task] = NAN;
        sx_forecast_update(&forecast, 2, 2 * (2 - round), &booked_s[task % 10]);
        double left_s = sx_forecast_seconds(&forecast);
        cr_assert(task < 4 ? isnan(left_s) : left_s == 2 * (29 - task), "%d: %g", task, left_s);
    }
}
