/* The pace of the machine in each round, which is how long the floor took to move its bytes.
 *
 * Programs on other cores compete with the rows for cache and memory bandwidth. The floor does
 * nothing but use those, so it is the first to slow down. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "harness/measure/measure.h"
#include "method.h"

/* Multiply-adds in registers say nothing about how busy the caches and the memory are. */
static bool shows_pace(const struct row *row)
{
    return row_is_running(row) && row_is_from(row, "floor") && !row_is_peak(row);
}

const struct row *pace_floor(struct row *const rows[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (shows_pace(rows[i]))
            return rows[i];
    return NULL;
}

static int by_round(const void *left, const void *right)
{
    const struct fcyc_sample *a = left, *b = right;
    return (a->round > b->round) - (a->round < b->round);
}

static int by_cycles_of_pace(const void *left, const void *right)
{
    const struct pace *a = left, *b = right;
    return (a->cycles > b->cycles) - (a->cycles < b->cycles);
}

/* The samples of all the floor's rows for one problem, round by round. The caller frees them. */
static struct fcyc_series pool_floors(struct row *const rows[], size_t count)
{
    const struct row *floor = pace_floor(rows, count);
    struct fcyc_series pool = {.samples = allocate(1, sizeof *pool.samples)};
    for (size_t i = 0; i < count; i++) {
        const struct fcyc_series *series = &rows[i]->by_worker;
        if (!shows_pace(rows[i]) || rows[i]->problem != floor->problem || !series->count)
            continue;
        pool.samples = reallocate(pool.samples, pool.count + series->count, sizeof *pool.samples);
        for (size_t j = 0; j < series->count; j++)
            pool.samples[pool.count++] = series->samples[j];
    }
    qsort(pool.samples, pool.count, sizeof *pool.samples, by_round);
    return pool;
}

/* The samples of a pool from `first` up to, but not including, `end`. */
struct window {
    size_t first, end;
};

/* The samples of the rounds that are at most `reach` away from `round`. We search outward from an
 * empty window where that round's samples begin. */
static struct window around(const struct fcyc_series *pool, size_t begin, unsigned round,
                            unsigned reach)
{
    struct window window = {begin, begin};
    while (window.first > 0 && pool->samples[window.first - 1].round + reach >= round)
        window.first--;
    while (window.end < pool->count && pool->samples[window.end].round <= round + reach)
        window.end++;
    return window;
}

/* How many rounds away the nearest sample outside the window is. There must be one. */
static unsigned next_reach(const struct fcyc_series *pool, struct window window, unsigned round)
{
    unsigned before = window.first > 0 ? round - pool->samples[window.first - 1].round : UINT_MAX;
    unsigned after = window.end < pool->count ? pool->samples[window.end].round - round : UINT_MAX;
    return before < after ? before : after;
}

/* We take the median call, not the best. If the input only just fits in a cache, one way of reading
 * it is now and then a third faster. Every other round would then look slow. If fewer than a third
 * of the calls are steady, they are too few to speak for the rest. */
static struct pace median_of_steady(const struct fcyc_series *pool, struct window window)
{
    struct pace *calls = allocate(window.end - window.first + 1, sizeof *calls);
    size_t count = 0;
    for (size_t i = window.first; i < window.end; i++)
        if (pool->samples[i].steady)
            calls[count++] = (struct pace){pool->samples[i].cycles, pool->samples[i].ticks};
    qsort(calls, count, sizeof *calls, by_cycles_of_pace);
    bool is_known = count > 0 && 3 * count >= window.end - window.first;
    struct pace median = is_known ? calls[(count - 1) / 2] : UNKNOWN_PACE;
    free(calls);
    return median;
}

/* The window grows by whole rounds. The floor's rows differ in speed, and half a round would give
 * one of them more weight than it has elsewhere. */
struct round_pace *pace_of_rounds(struct row *const rows[], size_t count, unsigned round_count)
{
    struct round_pace *paces = allocate(round_count + 1, sizeof *paces);
    struct fcyc_series pool = pool_floors(rows, count);
    size_t wanted = pool.count < CALLS_FOR_A_PACE ? pool.count : CALLS_FOR_A_PACE, begin = 0;
    for (unsigned round = 0; round < round_count; round++) {
        while (begin < pool.count && pool.samples[begin].round < round)
            begin++;
        struct window window = around(&pool, begin, round, 0);
        paces[round].own = median_of_steady(&pool, window);
        while (window.end - window.first < wanted)
            window = around(&pool, begin, round, next_reach(&pool, window, round));
        paces[round].nearby = median_of_steady(&pool, window);
    }
    fcyc_free(&pool);
    return paces;
}

static double fastest_ticks(const struct row *row)
{
    double fastest = INFINITY;
    for (size_t i = 0; i < row->by_worker.count; i++)
        fastest = fmin(fastest, row->by_worker.samples[i].ticks);
    return fastest;
}

/* How many times as long as moving its bytes the expert takes, in the problem where that is least.
 * It is 1 for a batch without an expert. */
static double least_expert_to_floor(struct row *const rows[], size_t count)
{
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (!row_is_running(rows[i]) || !row_is_from(rows[i], "expert"))
            continue;
        double floor = INFINITY;
        for (size_t j = 0; j < count; j++)
            if (shows_pace(rows[j]) && rows[j]->problem == rows[i]->problem)
                floor = fmin(floor, fastest_ticks(rows[j]));
        least = fmin(least, fastest_ticks(rows[i]) / floor);
    }
    return isfinite(least) ? least : 1;
}

/* A matrix product spends little of its time on moving bytes, so it hardly notices what makes its
 * floor a fifth slower. We therefore set the floor's lost time against the expert's time. That does
 * not hold on a GPU, where another program takes whole slices of time from every row alike. */
double pace_limit(struct row *const rows[], size_t count)
{
    const struct row *floor = pace_floor(rows, count);
    if (!floor || floor->device == DEVICE_CUDA)
        return STRICTEST_PACE_LIMIT;
    bool is_team = row_has_threads(floor);
    double limit = 1 + MOST_TIME_LOST_TO_PACE * least_expert_to_floor(rows, count);
    limit = fmax(limit, is_team ? STRICTEST_PACE_LIMIT_OF_TEAM : STRICTEST_PACE_LIMIT);
    return fmin(limit, is_team ? LOOSEST_PACE_LIMIT_OF_TEAM : LOOSEST_PACE_LIMIT);
}

/* If the core's clock speeds up, memory takes more cycles. If it slows down, the caches take more
 * ticks. Only on a busy machine do both figures rise. This matters on Xeon model 85, whose clock
 * slows down while it runs wide vectors. */
bool pace_is_kept(struct pace pace, struct pace best, double limit)
{
    return pace.cycles <= limit * best.cycles || pace.ticks <= limit * best.ticks;
}
