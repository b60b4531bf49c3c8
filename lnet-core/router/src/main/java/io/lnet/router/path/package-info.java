/** Choosing a message's NI and next hop. */
@NullMarked
package io.lnet.router.path;

import org.jspecify.annotations.NullMarked;
