/** The demo, the benchmarks, the soak and the endurance run, which drive the real distribution. */
@NullMarked
package io.lnet.bench;

import org.jspecify.annotations.NullMarked;
