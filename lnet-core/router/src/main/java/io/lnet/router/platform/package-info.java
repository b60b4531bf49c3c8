/** The platform on Linux: threads, with epoll and sockets through libc. */
@NullMarked
package io.lnet.router.platform;

import org.jspecify.annotations.NullMarked;
