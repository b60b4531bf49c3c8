/** The platform on Linux: threads on Netty's epoll, and sockets through libc. */
@NullMarked
package io.lnet.router.platform;

import org.jspecify.annotations.NullMarked;
