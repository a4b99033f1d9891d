/* Meets as PyTorch's ranks do: rank 0 listens on MASTER_PORT, and the others call MASTER_ADDR and say who they are. */
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    int rank = atoi(getenv("RANK")), size = atoi(getenv("WORLD_SIZE"));
    struct addrinfo hints = {.ai_family = AF_INET, .ai_socktype = SOCK_STREAM, .ai_flags = AI_PASSIVE}, *place;
    if (getaddrinfo(rank == 0 ? NULL : getenv("MASTER_ADDR"), getenv("MASTER_PORT"), &hints, &place) != 0) return 2;
    while (rank != 0) {
        int line = socket(AF_INET, SOCK_STREAM, 0);
        if (connect(line, place->ai_addr, place->ai_addrlen) == 0) return write(line, &rank, sizeof rank) < 0;
        close(line);
        usleep(20000);
    }
    int door = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(door, place->ai_addr, place->ai_addrlen) != 0 || listen(door, size) != 0) return 3;
    for (int met = 1, other; met < size; met++) {
        if (read(accept(door, NULL, NULL), &other, sizeof other) != sizeof other) return 4;
        printf("rank 0 of %d met rank %d\n", size, other);
    }
}
