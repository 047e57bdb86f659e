#include "sweep/forecast.h"

#include <math.h>

enum { ENOUGH_SEEN = 5 };

void sx_forecast_update(sx_forecast *forecast, double task_s, double ahead_s, double *expected_s) {
    if (isnan(*expected_s)) {
        forecast->seen++;
        forecast->unseen--;
        forecast->whole_s += task_s + ahead_s;
        *expected_s = 0;
    }
    forecast->ahead_s += ahead_s - *expected_s;
    *expected_s = ahead_s;
}

double sx_forecast_seconds(const sx_forecast *forecast) {
    if (forecast->seen == 0 || (forecast->seen < ENOUGH_SEEN && forecast->unseen > forecast->seen))
        return NAN;
    double unseen_s = forecast->whole_s / (double)forecast->seen * (double)forecast->unseen;
    return fmax(forecast->ahead_s, 0) + unseen_s;
}
