// expect: safe
// flags: --cbmc 
#include <assert.h>

unsigned __CPROVER_uninterpreted_hash(void *key, int seed);
unsigned __CPROVER_uninterpreted_hash(const void *key, int seed);
double __CPROVER_uninterpreted_scale(float);

int main(void)
{
    int key, seed, other;
    unsigned first = __CPROVER_uninterpreted_hash(&key, seed);
    unsigned second = __CPROVER_uninterpreted_hash(&key, other);
    assert(seed == other ==> first == second);
    __CPROVER_assume(__CPROVER_uninterpreted_scale(1.5) == 3);
    assert(__CPROVER_uninterpreted_scale(1.5) == 3);
}
