/** The options of LNet's kernel modules. */
@NullMarked
package io.lnet.config.modprobe;

import org.jspecify.annotations.NullMarked;
