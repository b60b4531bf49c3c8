/** Health from how messages end. */
@NullMarked
package io.lnet.router.health;

import org.jspecify.annotations.NullMarked;
