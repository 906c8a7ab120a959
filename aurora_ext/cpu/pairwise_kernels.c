/* max and min, element by element. */
#include <math.h>

#include "vector.h"

/* A step of 0 repeats one value. */
ALWAYS_INLINE void choose_run(bool is_max, const float *a, size_t a_step, const float *b,
                              size_t b_step, size_t count, float *restrict out)
{
    floats a_repeated = splat(*a), b_repeated = splat(*b);
    size_t k = 0;
    for (; k + LANES <= count; k += LANES) {
        floats x = a_step ? load(a + k) : a_repeated, y = b_step ? load(b + k) : b_repeated;
        ints y_is_nan = ((ints)y & INT32_MAX) > 0x7f800000;
        ints chosen = ((ints)x & y_is_nan) | ((ints)better(is_max, x, y) & ~y_is_nan);
        memcpy(out + k, &chosen, sizeof chosen);
    }
    for (; k < count; k++) {
        float x = a[k * a_step], y = b[k * b_step];
        out[k] = beats(is_max, x, y) || isnan(y) ? x : y;
    }
}

ALWAYS_INLINE void choose(bool is_max, struct operand a, struct operand b, size_t rows, size_t cols,
                          float *out)
{
    for (size_t j = 0; j < cols; j++, out += rows) {
        const float *x = a.data + j * a.col_step, *y = b.data ? b.data + j * b.col_step : &b.value;
        if (a.row_step && b.row_step)
            choose_run(is_max, x, 1, y, 1, rows, out);
        else if (a.row_step)
            choose_run(is_max, x, 1, y, 0, rows, out);
        else
            choose_run(is_max, x, 0, y, b.row_step, rows, out);
    }
}

void KERNEL(pairwise)(struct operand a, struct operand b, size_t rows, size_t cols, bool is_max,
                      float *out)
{
    if (is_max)
        choose(true, a, b, rows, cols, out);
    else
        choose(false, a, b, rows, cols, out);
}
