/** The bytes of socklnd's handshakes and frames. */
@NullMarked
package io.lnet.lnd.tcp.wire;

import org.jspecify.annotations.NullMarked;
