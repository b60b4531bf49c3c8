/** Serves lnetctl's control socket. */
@NullMarked
package io.lnet.lnetctl;

import org.jspecify.annotations.NullMarked;
