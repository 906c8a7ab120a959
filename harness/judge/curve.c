#include "harness/judge/curve.h"

#include <math.h>

/* A smaller speed-up than this could be noise. */
static const double LEAST_SPEEDUP = 1.15;

double curve_points(enum curve curve, double cpe, double baseline_cpe, double expert_cpe)
{
    double speedup = baseline_cpe / cpe, best = baseline_cpe / expert_cpe;

    /* At a tiny N the expert may be no faster than the baseline, and neither formula applies. */
    if (best <= 1)
        return speedup < LEAST_SPEEDUP ? 0 : curve_maximum(curve);
    if (curve == CURVE_LOG)
        return speedup < LEAST_SPEEDUP ? 0 : fmin(100, 100 * log(speedup) / log(best));
    double progress = (speedup - 1) / (best - 1);
    return progress < 0.1 ? 0 : fmin(120, 100 * (progress + 0.1));
}

double curve_maximum(enum curve curve)
{
    return curve == CURVE_LOG ? 100 : 120;
}

const char *curve_name(enum curve curve)
{
    return curve == CURVE_LOG ? "log" : "classic";
}
