/* CBMC's uninterpreted functions, by Ackermann's reduction: equal arguments give equal results. */
#include "library.h"

static struct call {
    struct call *earlier;
    const void *function;
    u64 result, arguments[];
} *last_call;

/* `result` is a new input, which counts if no earlier call had these arguments. */
u64 __recall_result(const void *function, const u64 *arguments, size_t count, u64 result)
{
    for (struct call *call = last_call; call; call = call->earlier) {
        if (call->function != function)
            continue;
        bool is_same = 1;
        for (size_t index = 0; index < count; index++)
            is_same &= call->arguments[index] == arguments[index];
        u64 known = call->result;
        result = is_same ? known : result;
    }
    struct call *call = __allpaths_lend(sizeof *call + count * sizeof *arguments, "a call");
    call->earlier = last_call;
    call->function = function;
    call->result = result;
    memcpy(call->arguments, arguments, count * sizeof *arguments);
    last_call = call;
    return result;
}
