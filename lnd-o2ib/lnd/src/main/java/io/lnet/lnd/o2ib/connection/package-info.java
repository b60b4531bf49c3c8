/** Connections and transmits as data, their queue pairs, and how they end. */
@NullMarked
package io.lnet.lnd.o2ib.connection;

import org.jspecify.annotations.NullMarked;
