/** The order in which waiting messages are served. */
@NullMarked
package io.lnet.router.queue;

import org.jspecify.annotations.NullMarked;
