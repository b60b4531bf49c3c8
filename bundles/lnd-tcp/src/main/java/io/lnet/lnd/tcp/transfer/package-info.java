/** Established connections, and the frames that they send and receive. */
@NullMarked
package io.lnet.lnd.tcp.transfer;

import org.jspecify.annotations.NullMarked;
