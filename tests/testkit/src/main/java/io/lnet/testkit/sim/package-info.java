/** A whole network on one thread, with a virtual clock. The same seed gives the same run. */
@NullMarked
package io.lnet.testkit.sim;

import org.jspecify.annotations.NullMarked;
