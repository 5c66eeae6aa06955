
/* What the stubs do, in order: a stub writes at an argument, counted from 1, or returns (0). */
static const struct deed {
    int stub, argument;
    size_t size;
} *deed = (const struct deed[]){
@DEEDS@    { -1 },
};

static struct run *stubbed = (struct run[]){
@STUBBED@};

static void stub_writes(int stub, int argument, void *start)
{
    if (start && deed->stub == stub && deed->argument == argument)
        next_bytes(&stubbed, start, deed++->size);
}

static void stub_returns(int stub, void *result, size_t size)
{
    memset(result, 0, size);
    if (deed->stub != stub || deed->argument != 0)
        return;
    if (deed++->size)
        next_bytes(&stubbed, result, size);
    else
        memcpy(result, next(&stubbed), size);
}
