/* Waiting for descriptors. Any may be ready, except that a pipe with both ends in the program is
 * ready when it has something. */
#include "system.h"

static bool is_queue(const struct descriptor *it)
{
    return it != NULL && !it->is_closed && it->channel->source->is_queue;
}

static int events_of_queue(const struct channel *channel)
{
    const struct file *in = channel->source, *out = channel->sink;
    int events = 0;
    if (CAN_READ(channel->flags)) {
        events |= in->taken < in->size || (channel->is_socket && !in->has_writer) ? POLLIN : 0;
        events |= !in->has_writer && !(channel->is_socket && out->has_reader) ? POLLHUP : 0;
    }
    if (CAN_WRITE(channel->flags))
        events |= POLLOUT | (out->has_reader || channel->is_socket ? 0 : POLLERR);
    return events;
}

/* With no timeout, the call returns only once something is ready. */
static void wait_until(bool is_ready, bool may_change)
{
    if (!may_change && !is_ready && !*__allpaths_has_handler())
        __allpaths_deadlock("the program waits for ever on pipes whose other ends it holds itself");
    __allpaths_assume(is_ready);
}

struct pollfd { int number; short wanted, events; };

SHORT_LOOPS int poll(struct pollfd *entries, unsigned long count, int timeout)
{
    if (count > 0)
        CHECK_CAPACITY(entries, count * sizeof *entries);
    if (count > MOST_DESCRIPTORS)
        return SET_ERRNO(EINVAL), -1;
    if (FAILS("`poll` fails"))
        return -1;
    int ready = 0;
    bool may_change = count == 0;
    for (unsigned long i = 0; i < count; i++) {
        int number = entries[i].number, events = 0;
        if (number >= 0) {
            struct descriptor *it = __find_descriptor(number);
            int possible = entries[i].wanted | POLLERR | POLLHUP | (it ? 0 : POLLNVAL);
            if (it != NULL && it->is_closed)
                events = POLLNVAL;
            else if (is_queue(it))
                events = events_of_queue(it->channel) & possible;
            else
                events = ENVIRONMENT(short, "the events") & possible, may_change = 1;
        }
        entries[i].events = events, ready += events != 0;
    }
    if (timeout < 0)
        wait_until(ready > 0, may_change);
    return ready;
}

enum { WORD_BITS = 8 * sizeof(long), WORDS = MOST_DESCRIPTORS / WORD_BITS };

/* Leaves those in the set that are ready, and tells whether there are any. */
static SHORT_LOOPS bool narrow_set(unsigned long *set, int wanted)
{
    if (set == NULL)
        return 0;
    unsigned long ready[WORDS], any = 0;
    __allpaths_environment_bytes(ready, sizeof ready, "the descriptors that are ready");
    for (struct descriptor *it = __descriptors; it != NULL; it = it->next) {
        if (!is_queue(it))
            continue;
        unsigned long bit = 1ul << it->number % WORD_BITS, *word = &ready[it->number / WORD_BITS];
        *word = events_of_queue(it->channel) & wanted ? *word | bit : *word & ~bit;
    }
    for (int i = 0; i < WORDS; i++)
        any |= set[i] &= ready[i];
    return any != 0;
}

struct timeval { time_t seconds; long microseconds; };

int select(int limit, void *reading, void *writing, void *failing, struct timeval *timeout)
{
    if (limit < 0 || (timeout != NULL && (timeout->seconds < 0) | (timeout->microseconds < 0)))
        return SET_ERRNO(EINVAL), -1;
    if (FAILS("`select` fails"))
        return -1;
    bool is_ready = narrow_set(reading, POLLIN | POLLHUP | POLLERR);
    is_ready |= narrow_set(writing, POLLOUT | POLLERR);
    is_ready |= narrow_set(failing, 0);
    int sets = (reading != NULL) + (writing != NULL) + (failing != NULL);
    int more = ENVIRONMENT(unsigned short, "how many more than one are ready");
    if (timeout == NULL) {
        wait_until(is_ready, 1);
    } else {
        /* Linux leaves the time that remains. */
        time_t seconds = MIN(timeout->seconds, ENVIRONMENT(unsigned, "the seconds left") >> 1);
        long rest = MIN(ENVIRONMENT(unsigned, "the microseconds left"), 999999);
        rest = seconds < timeout->seconds ? rest : MIN(rest, timeout->microseconds);
        *timeout = (struct timeval){ is_ready ? seconds : 0, is_ready ? rest : 0 };
    }
    int count = MIN(more + 1, sets * MIN(limit, MOST_DESCRIPTORS));
    return is_ready ? count : 0;
}
