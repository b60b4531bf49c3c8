/** A small LND to learn from. It speaks a protocol of its own, so only another of its kind can be its peer. */
@NullMarked
package io.lnet.lnd.example;

import org.jspecify.annotations.NullMarked;
