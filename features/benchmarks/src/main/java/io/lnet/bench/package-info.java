/** The demo and the benchmarks, which drive the real distribution on loopback. */
@NullMarked
package io.lnet.bench;

import org.jspecify.annotations.NullMarked;
