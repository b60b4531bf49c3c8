/** The o2iblnd wire format. */
@NullMarked
package io.lnet.lnd.o2ib.wire;

import org.jspecify.annotations.NullMarked;
