/** Sending and receiving on established connections, and the PUT and GET sequences. */
@NullMarked
package io.lnet.lnd.o2ib.transfer;

import org.jspecify.annotations.NullMarked;
