/** Checks on a whole node. */
@NullMarked
package io.lnet.testkit.node;

import org.jspecify.annotations.NullMarked;
