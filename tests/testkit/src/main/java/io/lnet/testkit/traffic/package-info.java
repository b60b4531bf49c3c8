/** Sends and checks PUTs and GETs between two nodes, for tests, the demo and the benchmarks. */
@NullMarked
package io.lnet.testkit.traffic;

import org.jspecify.annotations.NullMarked;
