/* What each reduction computes; reduce.cu decides how. A reducer has
 *
 *   state                 a result in the making, which {} leaves empty
 *   add(s, x, y, index)   takes in element `index` of a slice; a thread's indices only rise
 *   merge(s, other)       takes in another state of the same slice
 *   store(s, slice)       writes the result
 *
 * `y` is the element of b, for a reducer that is PAIRED. */
#ifndef AURORA_GPU_REDUCERS_CUH
#define AURORA_GPU_REDUCERS_CUH

#include "launch.cuh"

struct real_sum {
    static constexpr bool PAIRED = false;
    double divisor;
    float *out;

    struct state {
        double sum = 0;
    };

    __device__ static void add(state &s, float x, float, size_t)
    {
        s.sum += x;
    }

    __device__ static void merge(state &s, state other)
    {
        s.sum += other.sum;
    }

    __device__ void store(state s, size_t slice) const
    {
        out[slice] = divisor == 1 ? s.sum : s.sum / divisor;
    }
};

struct squared_error : real_sum {
    static constexpr bool PAIRED = true;

    __device__ static void add(state &s, float x, float y, size_t)
    {
        double difference = (double)x - y;
        s.sum += difference * difference;
    }
};

struct complex_sum {
    static constexpr bool PAIRED = false;
    double divisor;
    float *out;

    struct state {
        double real = 0, imaginary = 0;
    };

    __device__ static void add(state &s, float x, float, size_t index)
    {
        if (index % 2)
            s.imaginary += x;
        else
            s.real += x;
    }

    __device__ static void merge(state &s, state other)
    {
        s.real += other.real;
        s.imaginary += other.imaginary;
    }

    __device__ void store(state s, size_t slice) const
    {
        reinterpret_cast<float2 *>(out)[slice] =
            make_float2(s.real / divisor, s.imaginary / divisor);
    }
};

template <bool IS_MAX> struct extreme {
    static constexpr bool PAIRED = false;
    float *values;
    int64_t *indices;

    /* NaN until a number is seen, and then the index of 0 is the one for a slice of NaNs. */
    struct state {
        float value = NAN;
        size_t index = 0;
    };

    /* Any number beats a NaN, for which the comparison is false. */
    __device__ static bool beats(float x, float leader)
    {
        return !(IS_MAX ? x <= leader : x >= leader) && !isnan(x);
    }

    __device__ static void add(state &s, float x, float, size_t index)
    {
        if (beats(x, s.value))
            s = {x, index};
    }

    __device__ static void merge(state &s, state other)
    {
        if (beats(other.value, s.value) || (other.value == s.value && other.index < s.index))
            s = other;
    }

    __device__ void store(state s, size_t slice) const
    {
        values[slice] = s.value;
        if (indices)
            indices[slice] = s.index;
    }
};

#endif
