/* What CBMC declares for every file. `draft/cbmc.rs` gives the functions their meaning. */
#define __CPROVER__ 1

typedef __SIZE_TYPE__ __CPROVER_size_t;
typedef __PTRDIFF_TYPE__ __CPROVER_ssize_t;
typedef _Bool __CPROVER_bool;

void __CPROVER_assume(_Bool), __CPROVER_assert(_Bool, const char *);
void __CPROVER_precondition(_Bool, const char *), __CPROVER_postcondition(_Bool, const char *);
void __CPROVER_havoc_object(const volatile void *), __CPROVER_havoc_slice(const volatile void *, __SIZE_TYPE__);
_Bool __CPROVER_r_ok(const volatile void *, __SIZE_TYPE__), __CPROVER_w_ok(const volatile void *, __SIZE_TYPE__);
_Bool __CPROVER_DYNAMIC_OBJECT(const volatile void *);
__SIZE_TYPE__ __CPROVER_POINTER_OBJECT(const volatile void *), __CPROVER_POINTER_OFFSET(const volatile void *);
__SIZE_TYPE__ __CPROVER_OBJECT_SIZE(const volatile void *);
void __allpaths_unsupported(const char *), __allpaths_any_index(void);
_Bool __allpaths_is_known(unsigned);

/* The size may be left out. */
#define __allpaths_sized(test, pointer, size, ...) test(pointer, size)
#define __CPROVER_r_ok(pointer, ...) __allpaths_sized((__CPROVER_r_ok), pointer, ##__VA_ARGS__, sizeof *(pointer), 0)
#define __CPROVER_w_ok(pointer, ...) __allpaths_sized((__CPROVER_w_ok), pointer, ##__VA_ARGS__, sizeof *(pointer), 0)
#define __CPROVER_rw_ok __CPROVER_w_ok
#define __CPROVER_same_object(one, other) (__CPROVER_POINTER_OBJECT(one) == __CPROVER_POINTER_OBJECT(other))

/* The operands are converted as the operator would convert them. */
#define __allpaths_overflows(test, type, a, b) test((type)(a), (type)(b), (type)0)
#define __CPROVER_overflow_plus(a, b) __allpaths_overflows(__builtin_add_overflow_p, __typeof__((a) + (b)), a, b)
#define __CPROVER_overflow_minus(a, b) __allpaths_overflows(__builtin_sub_overflow_p, __typeof__((a) + (b)), a, b)
#define __CPROVER_overflow_mult(a, b) __allpaths_overflows(__builtin_mul_overflow_p, __typeof__((a) + (b)), a, b)
#define __CPROVER_overflow_unary_minus(a) __allpaths_overflows(__builtin_sub_overflow_p, __typeof__(-(a)), 0, a)

/* These only inform CBMC's reports. */
#define __CPROVER_cover(condition) ((void)0)
#define __CPROVER_input(...) ((void)0)
#define __CPROVER_output(...) ((void)0)
#define __CPROVER_printf(...) ((void)0)
