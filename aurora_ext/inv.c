/* inv. */
#include <math.h>

#include "call.h"

/* LAPACK and cuSOLVER count elements in an int. */
enum { LARGEST_ORDER = 46340 };

/* Rounding can hide a zero pivot, so the condition number decides. */
aurora_status aurora_judge_inverse(aurora_context *context, double norm, double inverse_norm)
{
    if (!isfinite(norm))
        return aurora_fail(context, AURORA_BAD_ARGUMENT, "the matrix holds a NaN or an infinity");
    if (!isfinite(inverse_norm))
        return aurora_fail(context, AURORA_SINGULAR,
                           "the matrix is singular, or its inverse overflows");
    if (norm * inverse_norm > 0x1p23)
        return aurora_fail(context, AURORA_SINGULAR,
                           "the matrix is singular to single precision (1 / cond = %.3g)",
                           1 / (norm * inverse_norm));
    return AURORA_OK;
}

aurora_status aurora_inv(aurora_context *context, const aurora_matrix *a, aurora_matrix *out)
{
    struct call call = aurora_begin(context, __func__);
    if (!aurora_input(&call, a, REAL_ONLY))
        return call.status;
    REQUIRE(call, a->rows == a->cols, AURORA_BAD_SHAPE, "a %zu x %zu matrix is not square", a->rows,
            a->cols);
    REQUIRE(call, a->rows <= LARGEST_ORDER, AURORA_TOO_LARGE, "the limit is %d rows, not %zu",
            LARGEST_ORDER, a->rows);
    float *to = aurora_output(&call, out, a->rows, a->rows, AURORA_REAL);
    RUN(call, inv, a->data, a->rows, to);
    return aurora_end(&call);
}
