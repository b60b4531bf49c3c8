/** The data path: buffers, credits and the steps of a message. */
@NullMarked
package io.lnet.router.forward;

import org.jspecify.annotations.NullMarked;
