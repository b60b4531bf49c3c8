/** Sums forwarded traffic by peer, flow, job, user and operation. */
@NullMarked
package io.lnet.traffic;

import org.jspecify.annotations.NullMarked;
