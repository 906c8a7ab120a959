/* The inverse by cuSOLVER's LU. It is made in the workspace, so that a refusal leaves `out` alone.
 */
#include <cmath>
#include <cusolverDn.h>

#include "launch.cuh"

/* What the host reads back, in one copy. */
struct findings {
    unsigned long long norm_bits[2];
    int zero_pivot, bad_parameter;
};

static aurora_status check(aurora_context *context, cusolverStatus_t status)
{
    if (status == CUSOLVER_STATUS_ALLOC_FAILED)
        return aurora_fail(context, AURORA_NO_MEMORY, "cuSOLVER has no memory");
    return status ? aurora_fail(context, AURORA_CUDA_ERROR, "cuSOLVER error %d", status)
                  : AURORA_OK;
}

static void destroy(void *solver)
{
    cusolverDnDestroy(static_cast<cusolverDnHandle_t>(solver));
}

static aurora_status get_solver(aurora_context *context, cusolverDnHandle_t &solver)
{
    plan kept = {{PLAN_CUSOLVER}, nullptr, 0, destroy};
    if (!aurora_find_plan(context, &kept)) {
        TRY(check(context, cusolverDnCreate(&solver)));
        kept.handle = solver;
        aurora_keep_plan(context, &kept);
    }
    solver = static_cast<cusolverDnHandle_t>(kept.handle);
    return check(context, cusolverDnSetStream(solver, stream_of(context)));
}

static __global__ void set_up(const float *a, size_t n, float *factors, float *identity,
                              findings *found)
{
    size_t k = thread_number();
    if (k == 0)
        *found = {};
    if (k < n * n) {
        factors[k] = a[k];
        identity[k] = quotient(k, n + 1) * (n + 1) == k;
    }
}

/* A warp sums each column. As integers, the bits of sums that are not negative keep their order,
 * with NaN on top. */
static __global__ void find_norm1(const float *a, size_t n, unsigned long long *bits)
{
    double sum = 0;
#pragma unroll 8
    for (size_t i = threadIdx.x; i < n; i += WARP)
        sum += fabsf(a[blockIdx.x * n + i]);
    for (unsigned distance = WARP / 2; distance > 0; distance /= 2)
        sum += __shfl_down_sync(~0U, sum, distance);
    if (threadIdx.x == 0)
        atomicMax(bits, __double_as_longlong(sum));
}

aurora_status aurora_gpu_inv(aurora_context *context, const float *a, size_t n, float *out)
{
    cusolverDnHandle_t solver;
    int work_floats;
    TRY(get_solver(context, solver));
    TRY(check(context, cusolverDnSgetrf_bufferSize(solver, n, n, out, n, &work_floats)));
    layout room;
    size_t factors_at = room.add<float>(n * n), inverse_at = room.add<float>(n * n);
    size_t work_at = room.add<float>(work_floats), pivots_at = room.add<int>(n);
    size_t found_at = room.add<findings>(1);
    TRY(room.claim(context));
    float *factors = room.at<float>(factors_at), *inverse = room.at<float>(inverse_at);
    int *pivots = room.at<int>(pivots_at);
    findings *found = room.at<findings>(found_at), seen;

    TRY(launch(context, set_up, pieces(n * n, THREADS), THREADS, a, n, factors, inverse, found));
    TRY(launch(context, find_norm1, n, WARP, a, n, found->norm_bits));
    TRY(check(context, cusolverDnSgetrf(solver, n, n, factors, n, room.at<float>(work_at), pivots,
                                        &found->zero_pivot)));
    TRY(check(context, cusolverDnSgetrs(solver, CUBLAS_OP_N, n, n, factors, n, pivots, inverse, n,
                                        &found->bad_parameter)));
    TRY(launch(context, find_norm1, n, WARP, inverse, n, found->norm_bits + 1));
    TRY(aurora_gpu_copy(context, &seen, found, sizeof seen));
    TRY(aurora_gpu_wait(context));

    double norms[2];
    memcpy(norms, seen.norm_bits, sizeof norms);
    TRY(aurora_judge_inverse(context, norms[0], seen.zero_pivot ? INFINITY : norms[1]));
    return aurora_gpu_copy(context, out, inverse, n * n * sizeof *out);
}
