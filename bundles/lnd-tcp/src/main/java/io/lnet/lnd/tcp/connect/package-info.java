/** Listening, dialling and handshakes. */
@NullMarked
package io.lnet.lnd.tcp.connect;

import org.jspecify.annotations.NullMarked;
