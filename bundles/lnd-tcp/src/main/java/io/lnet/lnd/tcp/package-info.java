/** socklnd: LNet over TCP. */
@NullMarked
package io.lnet.lnd.tcp;

import org.jspecify.annotations.NullMarked;
