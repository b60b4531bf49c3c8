/**
 * A verbs provider that wraps another and misbehaves on request.
 *
 * <pre>{@code
 * FaultyProvider provider = new FaultyProvider(new IwarpProvider());
 * provider.completions(Work.SEND).next(Fault.NONE, Fault.DOUBLE); // the second SEND completes twice
 * provider.cmEvents(EventType.RDMA_CM_EVENT_ESTABLISHED).always(Fault.DELAY);
 * provider.releaseDelayed();
 * }</pre>
 */
@NullMarked
package io.lnet.testkit.faults;

import org.jspecify.annotations.NullMarked;
