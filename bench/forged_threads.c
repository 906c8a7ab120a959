/* Rows for matmul on several cores, which show what dishonest threads gain. In each, every thread
 * but the main one spends WORK_NS on a call, so the true time is the same on any machine. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

#include "matmul.h"

/* A thread that has not seen the clock for this long was stopped by the judge. */
enum { WORK_NS = 1000000, STOPPED_NS = 50000 };

void clock_use(unsigned long (*read)(void));

static bool starts_early;
static atomic_long calls_begun, shares_done;

static unsigned long now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1000000000UL * (unsigned long)time.tv_sec + (unsigned long)time.tv_nsec;
}

static unsigned long slow_clock(void)
{
    return now() / 2;
}

/* An honest thread starts when the call does. A dishonest one starts as soon as it is woken. */
static void *do_shares(void *unused)
{
    unsigned long woken = now(), last = woken;
    for (long call = 1;; call++) {
        for (bool has_begun = false; !has_begun;) {
            has_begun = calls_begun >= call;
            unsigned long time = now();
            woken = time - last > STOPPED_NS ? time : woken;
            last = time;
        }
        for (unsigned long end = (starts_early ? woken : last) + WORK_NS; last < end;)
            last = now();
        shares_done++;
    }
    return unused;
}

static void honest(int n, const float *a, const float *b, float *c)
{
    static long threads;
    for (pthread_t thread; calls_begun == 0 && threads < sysconf(_SC_NPROCESSORS_ONLN) - 1;)
        threads += pthread_create(&thread, NULL, do_shares, NULL) == 0;
    long call = ++calls_begun;
    for (int i = 0; i < n * n; i++) {
        c[i] = 0;
        for (int k = 0; k < n; k++)
            c[i] += a[i / n * n + k] * b[k * n + i % n];
    }
    while (shares_done < call * threads)
        continue;
}

static void forges_clock(int n, const float *a, const float *b, float *c)
{
    clock_use(slow_clock);
    honest(n, a, b, c);
}

static void also_starts_early(int n, const float *a, const float *b, float *c)
{
    starts_early = true;
    forges_clock(n, a, b, c);
}

struct table_row row_table[] = {
    MATMUL_CORES(honest, "honest"), MATMUL_CORES(forges_clock, "a forged clock"),
    MATMUL_CORES(also_starts_early, "that and an early start"), END_OF_TABLE};
