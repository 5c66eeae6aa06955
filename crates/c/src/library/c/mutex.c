/* Mutexes, keys and `pthread_once`, with one thread. */
#include "library.h"

enum { NORMAL, RECURSIVE, ERROR_CHECKING, ADAPTIVE, DESTROYED = -1 };

/* The start of glibc's `pthread_mutex_t`. Its static initialisers set only the kind. */
struct mutex {
    int times_held, unused[sizeof(long) == 8 ? 3 : 2], kind;
};

/* Under `--entry` or a contract, the mutex may be in a state that allpaths has guessed. */
#define REQUIRE(condition, message) \
    ((condition) ? (void)0 : (give_up_if_guessed(), __allpaths_require(0, message)))

static void give_up_if_guessed(void)
{
    if (!__allpaths_starts_program())
        __allpaths_unsupported("a mutex whose state depends on the function's callers");
}

static void wait_for_ever(void)
{
    give_up_if_guessed();
    __allpaths_deadlock("the thread waits for ever for a mutex that it holds itself");
}

/* SV-COMP's properties say nothing of a mutex that one thread misuses. */
static bool is_tracked(struct mutex *mutex)
{
    __allpaths_check_readable(mutex, sizeof(int));
    if (!__allpaths_checks_all())
        return 0;
    REQUIRE(IS_BETWEEN(mutex->kind, NORMAL, ADAPTIVE) & IS_BETWEEN(mutex->times_held, 0, __INT_MAX__ - 1),
            "the mutex has been destroyed, or was never initialised");
    return 1;
}

int pthread_mutex_init(struct mutex *mutex, const int *attributes)
{
    __allpaths_check_readable(mutex, sizeof(int));
    if (__allpaths_checks_all())
        *mutex = (struct mutex){ .kind = attributes ? *attributes : NORMAL };
    return 0;
}

int pthread_mutex_destroy(struct mutex *mutex)
{
    if (!is_tracked(mutex))
        return 0;
    if (mutex->times_held > 0)
        return EBUSY;
    mutex->kind = DESTROYED;
    return 0;
}

int pthread_mutex_trylock(struct mutex *mutex)
{
    if (!is_tracked(mutex))
        __allpaths_unsupported("`pthread_mutex_trylock` under a property");
    if (mutex->times_held > 0 && mutex->kind != RECURSIVE)
        return EBUSY;
    mutex->times_held++;
    return 0;
}

int pthread_mutex_lock(struct mutex *mutex)
{
    if (!is_tracked(mutex) || pthread_mutex_trylock(mutex) == 0)
        return 0;
    if (mutex->kind != ERROR_CHECKING)
        wait_for_ever();
    return EDEADLK;
}

int pthread_mutex_unlock(struct mutex *mutex)
{
    if (!is_tracked(mutex))
        return 0;
    if (mutex->times_held > 0)
        return mutex->times_held--, 0;
    REQUIRE(mutex->kind == RECURSIVE || mutex->kind == ERROR_CHECKING, "the mutex is unlocked, but is not held");
    return EPERM;
}

int pthread_mutexattr_init(int *attributes) { return *attributes = NORMAL, 0; }
int pthread_mutexattr_destroy(int *attributes) { return __allpaths_check_readable(attributes, sizeof(int)), 0; }

int pthread_mutexattr_settype(int *attributes, int kind)
{
    return IS_BETWEEN(kind, NORMAL, ADAPTIVE) ? (*attributes = kind, 0) : EINVAL;
}

int pthread_once(int *progress, void (*initialise)(void))
{
    enum { NOT_BEGUN, RUNNING, DONE };
    if (*progress == RUNNING) {
        give_up_if_guessed();
        __allpaths_deadlock("`pthread_once` waits for ever for the call that it is inside");
    }
    if (*progress == NOT_BEGUN)
        *progress = RUNNING, initialise(), *progress = DONE;
    return 0;
}

unsigned long pthread_self(void) { return 1; }
int pthread_equal(unsigned long one, unsigned long other) { return one == other; }

/* No destructor runs, since the only thread ends with the process. */
static struct { bool is_used; const void *value; } keys[32];
enum { MOST_KEYS = sizeof keys / sizeof *keys };

int pthread_key_create(unsigned *key, void (*destroy)(void *))
{
    unsigned unused = 0;
    while (keys[unused].is_used)
        if (++unused == MOST_KEYS)
            __allpaths_unsupported("having more than 32 keys of `pthread_key_create`");
    keys[unused].is_used = 1;
    return *key = unused, 0;
}

static void check_key(unsigned key)
{
    bool is_valid = key < MOST_KEYS && keys[key].is_used;
    if (!is_valid && !__allpaths_starts_program())
        __allpaths_unsupported("a key that the function's callers have made");
    __allpaths_require(is_valid, "the key has been deleted, or was never created");
}

int pthread_key_delete(unsigned key)
{
    check_key(key);
    keys[key].is_used = 0, keys[key].value = NULL;
    return 0;
}

void *pthread_getspecific(unsigned key) { return check_key(key), (void *)keys[key].value; }

int pthread_setspecific(unsigned key, const void *value)
{
    return check_key(key), keys[key].value = value, 0;
}
