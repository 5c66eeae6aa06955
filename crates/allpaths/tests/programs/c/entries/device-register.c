// expect: unknown no memory lies at a number
// flags: --entry send
#include <stdint.h>
void send(uintptr_t port, uint32_t word) { *(volatile uint32_t *)(port + 4) = word; }
