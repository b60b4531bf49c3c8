/** What a connection may still send, by its peer's leave and by its device's room. */
@NullMarked
package io.lnet.lnd.o2ib.credits;

import org.jspecify.annotations.NullMarked;
