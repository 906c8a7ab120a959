/* The inverse by LAPACK's LU. It is made in the workspace, so that a refusal leaves `out` alone. */
#include <lapacke.h>
#include <math.h>
#include <string.h>

#include "../backend.h"

enum { PARTIAL_SUMS = 8 };

/* In double, where it cannot overflow. NaN if any element is. */
static double norm1(const float *a, size_t n, bool upper_triangle)
{
    double largest = 0;
    for (size_t j = 0; j < n; j++) {
        const float *column = a + j * n;
        double sums[PARTIAL_SUMS] = {0}, sum = 0;
        size_t i = 0, height = upper_triangle ? j + 1 : n;
        for (; i + PARTIAL_SUMS <= height; i += PARTIAL_SUMS)
            for (size_t k = 0; k < PARTIAL_SUMS; k++)
                sums[k] += fabsf(column[i + k]);
        for (; i < height; i++)
            sum += fabsf(column[i]);
        for (size_t k = 0; k < PARTIAL_SUMS; k++)
            sum += sums[k];
        largest = sum > largest || isnan(sum) ? sum : largest;
    }
    return largest;
}

aurora_status aurora_cpu_inv(aurora_context *context, const float *a, size_t n, float *out)
{
    lapack_int order = (lapack_int)n;
    float wanted = 0;
    LAPACKE_sgetri_work(LAPACK_COL_MAJOR, order, NULL, order, NULL, &wanted, -1);
    size_t work_floats = (size_t)wanted + n;

    void *memory;
    aurora_status status = aurora_workspace(
        context, AURORA_CPU, n * sizeof(int64_t) + (n * n + work_floats) * sizeof *a, &memory);
    if (status)
        return status;
    lapack_int *pivots = memory;
    float *inverse = (void *)((int64_t *)memory + n), *work = inverse + n * n;

    memcpy(inverse, a, n * n * sizeof *a);
    struct norms norms = {norm1(a, n, false), 0, INFINITY};
    if (isfinite(norms.matrix) &&
        LAPACKE_sgetrf_work(LAPACK_COL_MAJOR, order, order, inverse, order, pivots) == 0) {
        norms.upper = norm1(inverse, n, true);
        if (LAPACKE_sgetri_work(LAPACK_COL_MAJOR, order, inverse, order, pivots, work,
                                (lapack_int)work_floats) == 0)
            norms.inverse = norm1(inverse, n, false);
    }
    status = aurora_judge_inverse(context, n, norms);
    if (!status)
        memcpy(out, inverse, n * n * sizeof *a);
    return status;
}
