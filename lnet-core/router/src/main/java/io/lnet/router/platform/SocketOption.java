package io.lnet.router.platform;

/** The socket options in use, with Linux's numbers. */
enum SocketOption {
    IP_TOS(0, 1),
    IP_MINTTL(0, 21),
    IP_BIND_ADDRESS_NO_PORT(0, 24),
    IPV6_V6ONLY(41, 26),
    IPV6_TCLASS(41, 67),
    IPV6_MINHOPCOUNT(41, 73),
    SO_REUSEADDR(1, 2),
    SO_ERROR(1, 4),
    SO_SNDBUF(1, 7),
    SO_RCVBUF(1, 8),
    SO_KEEPALIVE(1, 9),
    SO_LINGER(1, 13),
    SO_RCVLOWAT(1, 18),
    TCP_NODELAY(6, 1),
    TCP_KEEPIDLE(6, 4),
    TCP_KEEPINTVL(6, 5),
    TCP_KEEPCNT(6, 6),
    TCP_INFO(6, 11),
    TCP_NOTSENT_LOWAT(6, 25);

    final int level;
    final int number;

    SocketOption(int level, int number) {
        this.level = level;
        this.number = number;
    }
}
