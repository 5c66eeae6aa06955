// expect: safe
// Each client is served and closed.
#include <arpa/inet.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

int main(void)
{
    struct sockaddr_in address = { AF_INET, htons(7), { htonl(INADDR_LOOPBACK) } };
    int server = socket(AF_INET, SOCK_STREAM, 0);
    if (server < 0 || bind(server, (void *)&address, sizeof address) < 0 || listen(server, 1) < 0)
        return 1;
    for (;;) {
        char request[64];
        socklen_t size = sizeof address;
        int client = accept(server, (void *)&address, &size);
        if (client < 0)
            continue;
        printf("%s\n", inet_ntoa(address.sin_addr));
        ssize_t count = recv(client, request, sizeof request, 0);
        if (count > 0)
            send(client, request, count, 0);
        close(client);
    }
}
