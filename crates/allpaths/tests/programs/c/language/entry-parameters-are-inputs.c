// expect: unknown out-of-bounds if `request` has the wrong contents
// flags: --entry lookup
struct request { unsigned char kind; struct request *next; };

int lookup(const struct request *request, int fallback)
{
    static const int table[255];

    return request->next ? table[request->next->kind] : fallback; 
}
