/** Listening, dialling, handshakes and their deadlines. */
@NullMarked
package io.lnet.lnd.o2ib.connect;

import org.jspecify.annotations.NullMarked;
