#include "harness/judge/noise.h"

bool noise_has_settled(struct entry *const entries[], size_t count)
{
    return false;
}
