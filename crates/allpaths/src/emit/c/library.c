/* Written by allpaths: its models of streams, files, sockets and clocks. They answer from the
 * inputs in allpaths-replay.c, and touch nothing outside the process. The linker's --wrap sends the
 * program's calls here. */
void *__allpaths_next_input(void *value, __SIZE_TYPE__ size);
_Bool __allpaths_show(int descriptor);

#define ENVIRONMENT(type, name) (*(type *)__allpaths_next_input(&(type){ 0 }, sizeof(type)))
#define FAILURE ENVIRONMENT
#define IS_SHOWN(descriptor) __allpaths_show(descriptor)

