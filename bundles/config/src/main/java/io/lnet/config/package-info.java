/** Reads lnet.conf and starts the router on it. */
@NullMarked
package io.lnet.config;

import org.jspecify.annotations.NullMarked;
