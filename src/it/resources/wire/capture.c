/* capture FILE: appends every packet of this node's interfaces to the file, which it makes once it listens. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/if_ether.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

int main(int argc, char **argv) {
    static char packet[1 << 17];
    int listener = socket(AF_PACKET, SOCK_RAW, htons(ETH_P_ALL));
    int file = listener < 0 || argc != 2 ? -1 : open(argv[1], O_WRONLY | O_CREAT | O_EXCL, 0644);
    for (ssize_t size; file >= 0 && (size = read(listener, packet, sizeof packet)) >= 0;) {
        if (write(file, packet, size) != size) break;
    }
    perror("capture");
    return 1;
}
