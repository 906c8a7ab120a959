/* Transforms by FFTW, a column at a time, so that one plan serves any number of columns and each
 * is still in the cache when it is scaled. */
#include <fftw3.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "kernels.h"

/* Timing the choices for a longer transform would take many seconds. */
enum { LONGEST_MEASURED = 1 << 16 };

/* In FFTW, only executing a plan is thread-safe. */
static pthread_mutex_t planner = PTHREAD_MUTEX_INITIALIZER;

static void destroy(void *plan)
{
    pthread_mutex_lock(&planner);
    fftwf_destroy_plan(plan);
    pthread_mutex_unlock(&planner);
}

/* Planning overwrites the arrays that it is given. */
static fftwf_plan get_plan(aurora_context *context, size_t n, bool is_real, bool inverse, float *in,
                           float *out)
{
    struct plan plan = {.key = {PLAN_FFTW, (int64_t)n, is_real, inverse && !is_real},
                        .destroy = destroy};
    if (aurora_find_plan(context, &plan))
        return plan.handle;
    unsigned flags = FFTW_PRESERVE_INPUT | (n <= LONGEST_MEASURED ? FFTW_MEASURE : FFTW_ESTIMATE);
    pthread_mutex_lock(&planner);
    plan.handle = is_real ? fftwf_plan_dft_r2c_1d((int)n, in, (void *)out, flags)
                          : fftwf_plan_dft_1d((int)n, (void *)in, (void *)out,
                                              inverse ? FFTW_BACKWARD : FFTW_FORWARD, flags);
    pthread_mutex_unlock(&planner);
    if (plan.handle)
        aurora_keep_plan(context, &plan);
    return plan.handle;
}

typedef float two_complex __attribute__((vector_size(16), aligned(4), may_alias));

static void scale(float *column, size_t n, float real_factor, float imaginary_factor)
{
    two_complex factors = {real_factor, imaginary_factor, real_factor, imaginary_factor};
#pragma GCC unroll 4
    for (size_t k = 0; k + 2 <= n; k += 2)
        *(two_complex *)(column + 2 * k) *= factors;
    if (n % 2) {
        column[2 * n - 2] *= real_factor;
        column[2 * n - 1] *= imaginary_factor;
    }
}

/* The transform of real values is conjugate-symmetric, and FFTW gives only its first half. */
static void mirror(float *column, size_t n)
{
    size_t k = 1;
#pragma GCC unroll 4
    for (; k < (n - 1) / 2; k += 2) {
        two_complex pair = *(two_complex *)(column + 2 * k) * (two_complex){1, -1, 1, -1};
        *(two_complex *)(column + 2 * (n - k - 1)) =
            (two_complex){pair[2], pair[3], pair[0], pair[1]};
    }
    if (2 * k < n) {
        column[2 * (n - k)] = column[2 * k];
        column[2 * (n - k) + 1] = -column[2 * k + 1];
    }
}

/* FFTW visits a column in an order that the hardware cannot foresee, so the next one's lines are
 * asked for while this one is transformed. Taking turns between the two arrays is the fastest.
 * Unless it is inlined, gcc drops the call as having no effect. */
static inline __attribute__((always_inline)) void prefetch(const float *from, size_t kept,
                                                           const float *to, size_t length)
{
    enum { LONGEST_PREFETCHED = 1 << 13, SECOND_LEVEL = 2 };
    for (size_t k = 0; length <= LONGEST_PREFETCHED && k < 2 * length; k += LINE) {
        if (k < kept)
            __builtin_prefetch(from + k, 0, SECOND_LEVEL);
        __builtin_prefetch(to + k, 0, SECOND_LEVEL);
    }
}

/* A Xeon reads its L3 cache while it computes, and prefetching would only make the two take turns.
 * All of the cores share that cache, so one can count on just a part. */
static bool is_read_from_xeon_l3(size_t bytes)
{
#if defined(__x86_64__) && defined(_SC_LEVEL3_CACHE_SIZE)
    enum { LARGEST_L2 = 2 << 20, SHARERS = 16 };
    return bytes > LARGEST_L2 && __builtin_cpu_is("intel") &&
           (long)bytes <= sysconf(_SC_LEVEL3_CACHE_SIZE) / SHARERS;
#else
    return false;
#endif
}

aurora_status aurora_cpu_fft(aurora_context *context, const aurora_matrix *a, size_t length,
                             bool inverse, float *out)
{
    bool is_real = a->kind == AURORA_REAL;
    size_t floats = is_real ? 1 : 2, kept = floats * (a->rows < length ? a->rows : length);
    size_t spare_floats = in_whole_lines(2 * length);
    void *memory;
    aurora_status status = aurora_workspace(context, AURORA_CPU, 2 * spare_floats * 4, &memory);
    if (status)
        return status;
    float *spare_in = memory, *spare_out = spare_in + spare_floats;
    fftwf_plan plan = get_plan(context, length, is_real, inverse, spare_in, spare_out);
    if (!plan)
        return aurora_fail(context, AURORA_TOO_LARGE, "FFTW has no plan for length %zu", length);
    memset(spare_in + kept, 0, (floats * length - kept) * sizeof *spare_in);
    bool prefetches = !is_read_from_xeon_l3((kept + 2 * length) * a->cols * sizeof *out);

    /* A plan may run only on arrays aligned like those that it was made with. */
    for (size_t j = 0; j < a->cols; j++, out += 2 * length) {
        float *from = (float *)a->data + j * floats * a->rows;
        float *to = fftwf_alignment_of(out) == 0 ? out : spare_out;
        if (prefetches && j + 1 < a->cols)
            prefetch(from + floats * a->rows, kept, out + 2 * length, length);
        if (a->rows < length || fftwf_alignment_of(from) != 0)
            from = memcpy(spare_in, from, kept * sizeof *from);
        if (is_real)
            fftwf_execute_dft_r2c(plan, from, (void *)to);
        else
            fftwf_execute_dft(plan, (void *)from, (void *)to);

        /* For real values, the inverse is the conjugate of the forward transform. */
        float factor = (float)(1 / (double)length);
        if (inverse)
            scale(to, is_real ? length / 2 + 1 : length, factor, is_real ? -factor : factor);
        if (is_real)
            mirror(to, length);
        if (to != out)
            memcpy(out, to, 2 * length * sizeof *out);
    }
    return AURORA_OK;
}
