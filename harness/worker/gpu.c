#include "harness/worker/gpu.h"

#include <cuda_runtime_api.h>
#include <stdio.h>

static size_t cache_bytes;

static const char *describe(cudaError_t error)
{
    static char text[256];
    if (error == cudaSuccess)
        return NULL;
    snprintf(text, sizeof text, "%s: %s", cudaGetErrorName(error), cudaGetErrorString(error));
    return text;
}

const char *gpu_open(char *name, size_t size)
{
    struct cudaDeviceProp properties;
    cudaError_t error = cudaGetDeviceProperties(&properties, 0);
    if (error != cudaSuccess)
        return describe(error);
    snprintf(name, size, "%s", properties.name);
    cache_bytes = (size_t)properties.l2CacheSize;
    return describe(cudaFree(NULL)); /* creates the context, in every version of CUDA */
}

const char *gpu_finish(void)
{
    cudaError_t error = cudaDeviceSynchronize();
    return describe(error != cudaSuccess ? error : cudaGetLastError());
}

const char *gpu_allocate(void **pointer, size_t bytes)
{
    return describe(cudaMalloc(pointer, bytes));
}

const char *gpu_copy(void *to, const void *from, size_t bytes)
{
    return describe(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

const char *gpu_evict(void)
{
    static void *ballast;
    const char *error = ballast ? NULL : gpu_allocate(&ballast, 2 * cache_bytes);
    return error ? error : describe(cudaMemset(ballast, 1, 2 * cache_bytes));
}
