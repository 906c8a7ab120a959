/* Stands in for runtime.cu in a build without CUDA. */
#include "../backend.h"

aurora_status aurora_gpu_find(aurora_context *context)
{
    return aurora_fail(context, AURORA_NO_GPU, "this library was built without CUDA");
}

aurora_status aurora_gpu_allocate(aurora_context *context, size_t bytes, void **memory)
{
    return aurora_gpu_find(context);
}

void aurora_gpu_free(void *memory)
{
}

aurora_status aurora_gpu_copy(aurora_context *context, void *to, const void *from, size_t bytes)
{
    return aurora_gpu_find(context);
}

aurora_status aurora_gpu_wait(aurora_context *context)
{
    return aurora_gpu_find(context);
}
