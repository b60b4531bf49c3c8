/** What the parts of an adapter, an NI and a lane share: tunables, counters, logs and the ids of posts. */
@NullMarked
package io.lnet.lnd.o2ib.state;

import org.jspecify.annotations.NullMarked;
