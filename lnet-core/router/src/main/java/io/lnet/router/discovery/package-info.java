/** Pings and pushes, and what is learnt from them. */
@NullMarked
package io.lnet.router.discovery;

import org.jspecify.annotations.NullMarked;
