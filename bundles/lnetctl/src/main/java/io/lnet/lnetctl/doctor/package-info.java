/** Finds what is wrong with a router, from a few seconds of its state and from its host. */
@NullMarked
package io.lnet.lnetctl.doctor;

import org.jspecify.annotations.NullMarked;
