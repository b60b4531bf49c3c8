/** Records forwarded messages as pcapng. */
@NullMarked
package io.lnet.capture;

import org.jspecify.annotations.NullMarked;
