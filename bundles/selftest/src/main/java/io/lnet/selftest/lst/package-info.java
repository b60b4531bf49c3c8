/** The protocol of Lustre's lnet_selftest. State belongs to the control loop, unless a class says otherwise. */
@NullMarked
package io.lnet.selftest.lst;

import org.jspecify.annotations.NullMarked;
