#define _DEFAULT_SOURCE
#include "cpe.h"

#include <math.h>
#include <stdlib.h>

#include "lsquare.h"

/* Other work on the machine mostly adds time, so the fast end of the samples is the true one. The
 * very fastest are flukes. */
static const double QUANTILE = 0.10;

enum { BLOCKS = 12, RESAMPLES = 200, ENOUGH_QUIET = 8 };

struct point {
    double cycles;
    size_t block;
};

static int by_cycles(const void *left, const void *right)
{
    double a = ((const struct point *)left)->cycles, b = ((const struct point *)right)->cycles;
    return (a > b) - (a < b);
}

/* The quantile of sorted points when each block counts weights[block] times. */
static double weighted_quantile(const struct point *points, size_t count, const size_t weights[],
                                size_t total)
{
    size_t rank = (size_t)(QUANTILE * (double)total), below = 0, i = 0;
    while (i + 1 < count && (below += weights[points[i].block]) <= rank)
        i++;
    return points[i].cycles;
}

/* A block bootstrap. Neighbouring samples share their luck, so whole stretches of the run are
 * drawn again rather than single samples, which would claim far too narrow an interval. */
static void find_interval(const struct point *sorted, size_t count, size_t blocks, double *low,
                          double *high)
{
    size_t sizes[BLOCKS] = {0};
    for (size_t i = 0; i < count; i++)
        sizes[sorted[i].block]++;

    double estimates[RESAMPLES];
    unsigned short seed[3] = {1, 2, 3};
    for (int resample = 0; resample < RESAMPLES; resample++) {
        size_t weights[BLOCKS] = {0}, total = 0;
        for (size_t draw = 0; draw < blocks; draw++) {
            size_t block = (size_t)(erand48(seed) * (double)blocks);
            weights[block]++;
            total += sizes[block];
        }
        estimates[resample] = weighted_quantile(sorted, count, weights, total);
    }
    *low = fcyc_quantile(estimates, RESAMPLES, 0.025);
    *high = fcyc_quantile(estimates, RESAMPLES, 0.975);
}

struct cpe_summary cpe_summarize(const struct fcyc_series *series, size_t elements)
{
    struct cpe_summary summary = {NAN, NAN, NAN, NAN, NAN, 0, false};
    if (series->count == 0)
        return summary;
    size_t quiet = 0;
    for (size_t i = 0; i < series->count; i++)
        quiet += series->samples[i].quiet;
    summary.quiet = quiet >= ENOUGH_QUIET || (quiet >= 3 && 3 * quiet >= series->count);

    size_t count = summary.quiet ? quiet : series->count;
    size_t blocks = count < BLOCKS ? count : BLOCKS;
    struct point *points = calloc(count, sizeof *points);
    double *ticks = calloc(count, sizeof *ticks);
    if (points && ticks) {
        for (size_t i = 0, used = 0; i < series->count; i++) {
            if (summary.quiet && !series->samples[i].quiet)
                continue;
            ticks[used] = series->samples[i].ticks;
            points[used] = (struct point){series->samples[i].cycles, used * blocks / count};
            used++;
        }
        qsort(points, count, sizeof *points, by_cycles);
        find_interval(points, count, blocks, &summary.low, &summary.high);
        summary.low /= (double)elements;
        summary.high /= (double)elements;
        summary.cpe = points[(size_t)(QUANTILE * (double)count)].cycles / (double)elements;
        summary.median = points[count / 2].cycles / (double)elements;
        summary.ticks = fcyc_quantile(ticks, count, QUANTILE);
        summary.samples = count;
    }
    free(ticks);
    free(points);
    return summary;
}

/* The CS:APP interface */

/* Weak, because some old copies of cpe.h define it in the caller. */
__attribute__((weak)) double last_overhead;

struct counted_call {
    elem_fun_t f;
    int count;
};

static void make_counted_call(int *params)
{
    const struct counted_call *call = (void *)params;
    call->f(call->count);
}

double measure_function(elem_fun_t f, int cnt)
{
    struct counted_call call = {f, cnt};
    return fcyc(make_counted_call, (int *)(void *)&call);
}

double find_cpe_full(elem_fun_t f, int maxcnt, int samples, FILE *data_file, sample_t smethod,
                     double bias, int verbose)
{
    double *counts = samples > 1 ? calloc(2 * (size_t)samples, sizeof *counts) : NULL;
    if (!counts)
        return last_overhead = NAN;
    double *ticks = counts + samples;

    srandom(31415);
    for (int i = 0; i < samples; i++) {
        double along = smethod == UNI_SAMPLE ? i / (samples - 1.0) : (double)random() / RAND_MAX;
        int count = (int)(maxcnt * (bias + (1 - bias) * along) + 1e-6);
        counts[i] = count;
        ticks[i] = measure_function(f, count);
        if (data_file && verbose)
            fprintf(data_file, "%d\t%.2f\n", count, ticks[i]);
    }
    double slope = ls_slope(counts, ticks, samples);
    last_overhead = ls_intercept(counts, ticks, samples);
    free(counts);
    return slope;
}

double find_cpe(elem_fun_t f, int maxcnt)
{
    return find_cpe_full(f, maxcnt, 100, stdout, RAN_SAMPLE, 0.3, 0);
}
