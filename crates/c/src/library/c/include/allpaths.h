/* Inputs and assumptions for harnesses. allpaths supplies this header: #include <allpaths.h>. */
#ifndef ALLPATHS_H
#define ALLPATHS_H

void __allpaths_any(void);
void __allpaths_any_bytes(void *buffer, __SIZE_TYPE__ size, const char *name);
void __allpaths_assume(_Bool condition);

/* Any value of the type. The report names it after what it is assigned to. */
#define allpaths_any(type) (((__typeof__(type) (*)(void))__allpaths_any)())

/* Fills `size` bytes with any values. The size may itself be an input. */
#define allpaths_any_bytes(buffer, size) __allpaths_any_bytes(buffer, size, #buffer)

/* Fills `size` bytes with any string that fits in them, its terminator included. */
#define allpaths_any_string(buffer, size)                                    \
    do {                                                                     \
        char *allpaths_start = (char *)(buffer);                             \
        __SIZE_TYPE__ allpaths_last = (size) - 1;                            \
        if (__builtin_constant_p(size))                                      \
            __allpaths_any_bytes(allpaths_start, (size) - 1, #buffer);       \
        else                                                                 \
            __allpaths_any_bytes(allpaths_start, allpaths_last, #buffer);    \
        allpaths_start[allpaths_last] = '\0';                                \
    } while (0)

/* Considers only the executions in which the condition holds. */
#define allpaths_assume(condition) __allpaths_assume(condition)

#endif
