/* A library with no harness: a queue of bytes. One function has a bug. */
#include <stdbool.h>
#include <stdlib.h>

#define CAPACITY 2

struct queue {
    unsigned char slots[CAPACITY];
    unsigned first, count;
};

struct queue *queue_new(void)
{
    return calloc(1, sizeof(struct queue));
}

void queue_free(struct queue *q)
{
    free(q);
}

bool queue_push(struct queue *q, unsigned char byte)
{
    if (q->count == CAPACITY)
        return false;
    q->slots[(q->first + q->count++) % CAPACITY] = byte;
    return true;
}

int queue_pop(struct queue *q)
{
    if (q->count == 0)
        return -1;
    int byte = q->slots[q->first];
    q->first = (q->first + 1) % CAPACITY;
    q->count--;
    return byte;
}

int queue_newest(const struct queue *q)
{
    return q->count == 0 ? -1 : q->slots[q->first + q->count - 1];
}
