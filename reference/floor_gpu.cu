/* The GPU's read floor: each block reads one contiguous piece, with all its loads in flight. */
#include "reference/gpu.h"
#include "reference/warp.cuh"

constexpr unsigned THREADS = 1024;
constexpr unsigned LOADS = 4;

static __global__ void __launch_bounds__(THREADS)
    read_cells(const unsigned *cells, size_t count, unsigned *total)
{
    const uint4 *quads = reinterpret_cast<const uint4 *>(cells);
    size_t first = (size_t)blockIdx.x * THREADS * LOADS + threadIdx.x;
    uint4 loaded[LOADS];
#pragma unroll
    for (unsigned k = 0; k < LOADS; k++)
        loaded[k] = first + k * THREADS < count / 4 ? __ldg(quads + first + k * THREADS) : uint4{};

    unsigned sum = first < count % 4 ? cells[count - 1 - first] : 0;
#pragma unroll
    for (unsigned k = 0; k < LOADS; k++)
        sum += loaded[k].x + loaded[k].y + loaded[k].z + loaded[k].w;

    __shared__ unsigned warp_sums[THREADS / WARP];
    sum = warp_total(sum);
    if (threadIdx.x % WARP == 0)
        warp_sums[threadIdx.x / WARP] = sum;
    __syncthreads();
    if (threadIdx.x < WARP)
        sum = warp_total(threadIdx.x < THREADS / WARP ? warp_sums[threadIdx.x] : 0);
    if (threadIdx.x == 0)
        atomicAdd(total, sum);
}

int floor_device_read(const int *cells, size_t count, int *total)
{
    size_t per_block = 4 * THREADS * LOADS;
    if (count > 0)
        read_cells<<<(count + per_block - 1) / per_block, THREADS>>>(
            reinterpret_cast<const unsigned *>(cells), count, reinterpret_cast<unsigned *>(total));
    return cudaPeekAtLastError();
}
