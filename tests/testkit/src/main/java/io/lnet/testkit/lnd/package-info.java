/** A stand-in for the router under an LND, and the tests that every LND passes. */
@NullMarked
package io.lnet.testkit.lnd;

import org.jspecify.annotations.NullMarked;
