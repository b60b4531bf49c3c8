/** Checks on a whole node, and a way to watch its LNDs. */
@NullMarked
package io.lnet.testkit.node;

import org.jspecify.annotations.NullMarked;
