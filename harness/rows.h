/* How a header gives its problem a row macro for rc_fun_tab:
 *
 *     typedef void (*scale_fun)(const float *in, float *out);
 *     #define SCALE_ROW(f, descr) RC_TYPED_ROW(scale_fun, f, 0x300, descr)
 *
 * A function of any other type does not compile. */
#ifndef HARNESS_ROWS_H
#define HARNESS_ROWS_H

#include "rowcol.h"

#ifdef __cplusplus
#define RC_REQUIRE_TYPE(type, f) static_cast<type>(f)
#else
#define RC_REQUIRE_TYPE(type, f) _Generic((f), type : (f)) /* NOLINT: a type takes no brackets */
#endif

/* Compilers accept any function cast that goes through void (*)(void). */
#define RC_TYPED_ROW(type, f, id, descr)                                                           \
    {                                                                                              \
        (rc_fun)(void (*)(void)) RC_REQUIRE_TYPE(type, f), (rc_comp_t)(id), descr                  \
    }

#endif
