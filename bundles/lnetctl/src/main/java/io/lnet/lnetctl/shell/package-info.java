/** The commands as {@code lnet:*} in Karaf's shell. Nothing here is loaded in a container that has no such shell. */
@NullMarked
package io.lnet.lnetctl.shell;

import org.jspecify.annotations.NullMarked;
