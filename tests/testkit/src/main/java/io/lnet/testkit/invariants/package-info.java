/** What must hold in a simulated network, and the watchers that check it through the API alone. */
@NullMarked
package io.lnet.testkit.invariants;

import org.jspecify.annotations.NullMarked;
