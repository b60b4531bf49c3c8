/** Small tools that the tests of several modules share. */
@NullMarked
package io.lnet.testkit.support;

import org.jspecify.annotations.NullMarked;
