/* Sockets. A peer may send anything, and each call may fail. Only a pair of sockets has both ends
 * in the program, and carries what the program sends. */
#include "system.h"

enum { AF_UNIX = 1, AF_INET, AF_INET6 = 10 };
enum { SOCK_STREAM = 1, SOCK_DGRAM, SOCK_TYPE = 15 };
enum { MSG_PEEK = 2, MSG_TRUNC = 0x20, MSG_DONTWAIT = 0x40, MSG_WAITALL = 0x100 };

static struct channel *new_socket(struct file *file, int type)
{
    struct channel *channel = __new_channel(file, O_RDWR | (type & O_NONBLOCK));
    channel->is_socket = 1, channel->has_messages = (type & SOCK_TYPE) != SOCK_STREAM;
    return channel;
}

static int open_socket(int family, int type)
{
    if (!__allpaths_follows_descriptors())
        return __new_descriptor(NULL, type);
    struct channel *channel = new_socket(__new_file(S_IFSOCK), type);
    channel->family = family;
    return __new_descriptor(channel, type);
}

int socket(int family, int type, int protocol)
{
    return FAILS("the socket cannot be opened") ? -1 : open_socket(family, type);
}

SHORT_LOOPS int socketpair(int family, int type, int protocol, int ends[2])
{
    if (FAILS("the socket cannot be opened"))
        return -1;
    if (!__allpaths_follows_descriptors())
        return ends[0] = open_socket(family, type), ends[1] = open_socket(family, type), 0;
    if ((type & SOCK_TYPE) != SOCK_STREAM)
        __allpaths_unsupported("a pair of sockets that carries messages");
    struct file *queues[2] = { __new_queue(), __new_queue() };
    for (int i = 0; i < 2; i++) {
        struct channel *channel = new_socket(queues[i], type);
        queues[i]->type = S_IFSOCK, channel->sink = queues[1 - i], channel->family = family;
        ends[i] = __new_descriptor(channel, type);
    }
    return 0;
}

static bool is_no_socket(int number)
{
    if (__is_bad(number))
        return 1;
    struct channel *channel = __channel_at(number);
    struct file *file = channel ? channel->source : NULL;
    return file != NULL && file->has_type && file->type != S_IFSOCK && (SET_ERRNO(ENOTSOCK), 1);
}

/* The system reads the bytes, but need not use all of them. */
static int ask_socket(int number, const void *given, unsigned size)
{
    if (is_no_socket(number))
        return -1;
    if (size > 0)
        __allpaths_check_readable(given, size);
    return FAILS("the request to the socket fails") ? -1 : 0;
}

int bind(int number, const void *name, unsigned size) { return ask_socket(number, name, size); }
int connect(int number, const void *name, unsigned size) { return ask_socket(number, name, size); }
int listen(int number, int backlog) { return ask_socket(number, NULL, 0); }

int setsockopt(int number, int level, int option, const void *value, unsigned size)
{
    return ask_socket(number, value, size);
}

int getsockopt(int number, int level, int option, void *value, unsigned *size)
{
    CHECK_CAPACITY(value, *size);
    if (ask_socket(number, NULL, 0) < 0)
        return -1;
    return __allpaths_environment_bytes(value, *size, "the socket's option"), 0;
}

int shutdown(int number, int how)
{
    enum { SHUT_RD, SHUT_WR };
    struct channel *channel = number < 0 ? NULL : __channel_at(number);
    if (channel == NULL || !channel->source->is_queue || !channel->is_socket)
        return ask_socket(number, NULL, 0);
    channel->source->has_writer &= how == SHUT_WR, channel->sink->has_writer &= how == SHUT_RD;
    return 0;
}

static int family_of(int number)
{
    struct channel *channel = __channel_at(number);
    return channel ? channel->family : 0;
}

/* The size that it gives is the whole address's, which may be more than was written. */
static void any_address(int family, void *address, unsigned *size)
{
    enum { INET_SIZE = 16, INET6_SIZE = 28, UNIX_SIZE = 110 };
    if (address == NULL)
        return;
    CHECK_CAPACITY(address, *size);
    if (family == 0) {
        unsigned char any = ENVIRONMENT(unsigned char, "the address's family");
        family = (any == AF_UNIX) | (any == AF_INET6) ? any : AF_INET;
    }
    unsigned whole = family == AF_INET ? INET_SIZE : INET6_SIZE;
    if (family != AF_INET && family != AF_INET6)
        whole = 2 + MIN(ENVIRONMENT(unsigned char, "the length of the address"), UNIX_SIZE - 2);
    __allpaths_environment_bytes(address, MIN(whole, *size), "the address");
    if (*size >= sizeof(short))
        memcpy(address, &(short){ family }, sizeof(short));
    *size = whole;
}

int getsockname(int number, void *address, unsigned *size)
{
    if (ask_socket(number, NULL, 0) < 0)
        return -1;
    return any_address(family_of(number), address, size), 0;
}

int getpeername(int number, void *name, unsigned *size) { return getsockname(number, name, size); }

int accept4(int number, void *address, unsigned *size, int flags)
{
    if (getsockname(number, address, size) < 0)
        return -1;
    /* That a peer comes is an input, as what it sends is. */
    (void)ENVIRONMENT(bool, "a peer connects");
    return open_socket(family_of(number), SOCK_STREAM | flags);
}

int accept(int number, void *address, unsigned *size) { return accept4(number, address, size, 0); }

static ssize_t receive_queued(struct channel *channel, void *buffer, size_t size, int flags)
{
    struct file *queue = channel->source;
    size_t waiting = queue->size - queue->taken;
    if (flags & MSG_DONTWAIT && waiting == 0 && queue->has_writer)
        return SET_ERRNO(EAGAIN), -1;
    if (flags & MSG_PEEK && waiting > 0)
        return memmove(buffer, queue->bytes + queue->taken, MIN(size, waiting)), MIN(size, waiting);
    ssize_t count = __read_kept(channel, buffer, size);
    if ((flags & (MSG_WAITALL | MSG_DONTWAIT)) == MSG_WAITALL && count > 0 && count < size)
        __read_kept(channel, buffer, 1);
    return count;
}

ssize_t recv(int number, void *buffer, size_t size, int flags)
{
    if (is_no_socket(number))
        return -1;
    struct channel *channel = __channel_at(number);
    if (channel != NULL && channel->source->is_queue)
        return receive_queued(channel, buffer, size, flags);
    if (flags & (MSG_PEEK | MSG_TRUNC))
        __allpaths_unsupported("MSG_PEEK or MSG_TRUNC on a socket to another program");
    return __read_descriptor(number, buffer, size);
}

ssize_t recvfrom(int number, void *buffer, size_t size, int flags, void *from, unsigned *from_size)
{
    ssize_t count = recv(number, buffer, size, flags);
    if (count >= 0)
        any_address(family_of(number), from, from_size);
    return count;
}

ssize_t send(int number, const void *start, size_t size, int flags)
{
    return is_no_socket(number) ? -1 : __write_descriptor(number, start, size);
}

ssize_t sendto(int number, void *start, size_t size, int flags, const void *to, unsigned to_size)
{
    if (to != NULL)
        __allpaths_check_readable(to, to_size);
    return send(number, start, size, flags);
}

struct addrinfo {
    int flags, family, type, protocol;
    unsigned address_size;
    void *address;
    char *name;
    struct addrinfo *next;
};

void freeaddrinfo(struct addrinfo *list)
{
    for (struct addrinfo *next; list != NULL; list = next)
        next = list->next, free(list);
}

SHORT_LOOPS int getaddrinfo(char *host, char *service, const struct addrinfo *hints,
                            struct addrinfo **result)
{
    enum { AI_CANONNAME = 2, EAI_NONAME = -2, EAI_MEMORY = -10, ERRORS = 11, MOST_ENTRIES = 3 };
    if (host == NULL && service == NULL)
        return EAI_NONAME;
    CHECK_STRING(host ?: "");
    CHECK_STRING(service ?: "");
    struct addrinfo wanted = hints ? *hints : (struct addrinfo){ 0 }, *list = NULL;
    if (wanted.flags & AI_CANONNAME)
        __allpaths_unsupported("AI_CANONNAME");
    int error = FAILURE(unsigned char, "`getaddrinfo` fails, with the negative of");
    if (error != 0)
        return __allpaths_note_failure(1), -MIN(error, ERRORS);
    for (int count = 0; count == 0 || ENVIRONMENT(bool, "there is another address"); count++) {
        if (count == MOST_ENTRIES)
            __allpaths_unsupported("a host with more than 3 addresses");
        int family = wanted.family ?: ENVIRONMENT(bool, "it is for IPv6") ? AF_INET6 : AF_INET;
        unsigned size = family == AF_INET6 ? 28 : 16;
        struct addrinfo *entry = malloc(sizeof *entry + size);
        if (entry == NULL)
            return freeaddrinfo(list), EAI_MEMORY;
        int type = wanted.type;
        if (type == 0)
            type = ENVIRONMENT(bool, "it is for messages") ? SOCK_DGRAM : SOCK_STREAM;
        int protocol = wanted.protocol ?: type == SOCK_STREAM ? 6 : 17;
        *entry = (struct addrinfo){ wanted.flags, family, type, protocol, size, entry + 1 };
        entry->next = list;
        any_address(family, entry->address, &size);
        list = entry;
    }
    return *result = list, 0;
}

const char *gai_strerror(int code) { return "The name cannot be resolved"; }
