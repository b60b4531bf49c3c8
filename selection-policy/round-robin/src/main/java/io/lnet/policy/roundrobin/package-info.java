/** The round-robin policy. */
@NullMarked
package io.lnet.policy.roundrobin;

import org.jspecify.annotations.NullMarked;
