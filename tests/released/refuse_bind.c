/* Preloaded into a server, this prints the address that it asks for and refuses it. So the default
 * port can be seen without taking it from a server that the developer has running. */
#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
int bind(int descriptor, const struct sockaddr *address, socklen_t length) {
    (void)descriptor;
    (void)length;
    const struct sockaddr_in *wanted = (const struct sockaddr_in *)address;
    char host[INET_ADDRSTRLEN] = "";
    inet_ntop(AF_INET, &wanted->sin_addr, host, sizeof host);
    printf("%s:%d\n", host, ntohs(wanted->sin_port));
    errno = EADDRINUSE;
    return -1;
}
