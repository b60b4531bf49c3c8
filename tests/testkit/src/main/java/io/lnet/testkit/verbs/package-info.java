/** The tests that every verbs provider passes, and the means to drive one from a test's thread. */
@NullMarked
package io.lnet.testkit.verbs;

import org.jspecify.annotations.NullMarked;
