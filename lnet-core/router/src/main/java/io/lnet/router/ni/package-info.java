/** Starting and stopping local NIs. */
@NullMarked
package io.lnet.router.ni;

import org.jspecify.annotations.NullMarked;
