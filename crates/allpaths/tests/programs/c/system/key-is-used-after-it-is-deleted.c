// expect: violation invalid-argument
// no native replay: glibc gives null
// POSIX leaves that undefined.
#include <pthread.h>

int main(void)
{
    pthread_key_t key;
    if (pthread_key_create(&key, NULL) == 0 && pthread_key_delete(key) == 0)
        pthread_getspecific(key); // here
}
