/** The Prometheus endpoint. */
@NullMarked
package io.lnet.metrics;

import org.jspecify.annotations.NullMarked;
