/** The weighted policy. */
@NullMarked
package io.lnet.policy.weighted;

import org.jspecify.annotations.NullMarked;
