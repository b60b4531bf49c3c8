/** The adaptive policy. */
@NullMarked
package io.lnet.policy.adaptive;

import org.jspecify.annotations.NullMarked;
