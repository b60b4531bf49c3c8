/** An NI's tunables, and a lane's counters and log. */
@NullMarked
package io.lnet.lnd.tcp.state;

import org.jspecify.annotations.NullMarked;
