/**
 * What DiSNI's verbs API lacks. Each handle here extends DiSNI's, and a provider implements DiSNI's calls on it.
 *
 * <pre>{@code
 * Device device = provider.open(platform, address);           // control loop
 * IbvPd pd = device.allocPd();
 * EventChannel channel = device.createEventChannel(loop);     // one of each for every loop
 * CompletionQueue cq = device.createCQ(loop);
 *
 * CmId id = channel.createId(RdmaCm.RDMA_PS_TCP);             // on that loop
 * id.resolveAddr(source, target, timeoutMs);                  // ADDR_RESOLVED
 * id.resolveRoute(timeoutMs);                                 // ROUTE_RESOLVED
 * QueuePair qp = id.createQP(pd, new QpInitAttr(cq, sends, receives, keys));
 * qp.postRecv(...);
 * id.connect(new ConnParam(privateData));                     // ESTABLISHED
 *
 * id.disconnect();
 * qp.drain(wrId);                                             // a DRAINED completion
 * id.destroyQP();
 * id.destroyId();
 * }</pre>
 *
 * <p>Handles belong to the provider and hold nothing of their user but its handlers. A handler can be replaced or absent
 * at any time; events and completions then wait in their queues. No handler is ever called from inside a call to this
 * API. Destroying or closing twice does nothing. Calls that set things up throw {@link io.lnet.api.ErrnoException}.
 * No call on a loop that moves messages waits for the device: what could, ends later with an event or a completion.
 */
@Export
@Version("2.0.0")
@NullMarked
package io.lnet.verbs;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
