/* fft and ifft. */
#include "call.h"

/* cuFFT documents this limit, but its planner does not check it. */
static bool suits_cufft(size_t length, size_t cols)
{
    if (cols <= ((size_t)1 << 32) / length)
        return true;
    for (size_t factor = 2; factor <= 127; factor++)
        while (length % factor == 0)
            length /= factor;
    return length == 1;
}

static aurora_status transform(struct call call, const aurora_matrix *a, int64_t length,
                               bool inverse, aurora_matrix *out)
{
    if (!aurora_input(&call, a, REAL_OR_COMPLEX))
        return call.status;
    size_t n = length > 0 ? (size_t)length : a->rows;
    REQUIRE(call, n <= INT32_MAX, AURORA_TOO_LARGE, "the length %zu is above the limit of 2^31 - 1",
            n);
    REQUIRE(call, call.device != AURORA_CUDA || suits_cufft(n, a->cols), AURORA_TOO_LARGE,
            "the length %zu has a prime factor above 127, the GPU's limit past 2^32 elements", n);
    float *to = aurora_output(&call, out, n, a->cols, AURORA_COMPLEX);
    RUN(call, fft, a, n, inverse, to);
    return aurora_end(&call);
}

aurora_status aurora_fft(aurora_context *context, const aurora_matrix *a, int64_t length,
                         aurora_matrix *out)
{
    return transform(aurora_begin(context, __func__), a, length, false, out);
}

aurora_status aurora_ifft(aurora_context *context, const aurora_matrix *a, int64_t length,
                          aurora_matrix *out)
{
    return transform(aurora_begin(context, __func__), a, length, true, out);
}
