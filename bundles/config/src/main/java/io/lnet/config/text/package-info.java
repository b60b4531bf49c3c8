/** The text of a file: its limits, its keys and values, and the warnings about it. */
@NullMarked
package io.lnet.config.text;

import org.jspecify.annotations.NullMarked;
