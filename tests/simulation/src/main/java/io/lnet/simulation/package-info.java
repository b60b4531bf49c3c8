/** Whole networks of real nodes, with the topology, traffic and faults that a seed picks. */
@NullMarked
package io.lnet.simulation;

import org.jspecify.annotations.NullMarked;
