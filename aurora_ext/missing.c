/* Stands in for each backend whose library was not found when this was built. */
#include "backend.h"

#define WITHOUT(function, library, ...)                                                            \
    aurora_status function(aurora_context *context, __VA_ARGS__)                                   \
    {                                                                                              \
        return aurora_fail(context, AURORA_NO_LIBRARY, "install %s, and build again", library);    \
    }

#ifdef AURORA_WITHOUT_FFTW
WITHOUT(aurora_cpu_fft, "FFTW (libfftw3-dev, or make deps)", const aurora_matrix *a, size_t length,
        bool inverse, float *out)
#endif

#ifdef AURORA_WITHOUT_LAPACKE
WITHOUT(aurora_cpu_inv, "LAPACKE (liblapacke-dev, or make deps)", const float *a, size_t n,
        float *out)
#endif

#ifdef AURORA_WITHOUT_CUFFT
WITHOUT(aurora_gpu_fft, "cuFFT (part of the CUDA toolkit)", const aurora_matrix *a, size_t length,
        bool inverse, float *out)
#endif

#ifdef AURORA_WITHOUT_CUSOLVER
WITHOUT(aurora_gpu_inv, "cuSOLVER (part of the CUDA toolkit)", const float *a, size_t n, float *out)
#endif
