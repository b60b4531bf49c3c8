/** An LNet node as plain Java. */
@NullMarked
package io.lnet.router;

import org.jspecify.annotations.NullMarked;
