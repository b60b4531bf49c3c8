package io.lnet.testkit.faults;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQPInitAttr;
import com.ibm.disni.verbs.RdmaConnParam;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.verbs.CmId;
import io.lnet.verbs.EventChannel;
import io.lnet.verbs.QpInitAttr;
import io.lnet.verbs.QueuePair;
import java.io.IOException;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** A connection or listener of the wrapped provider. */
final class FaultyId extends CmId {
    final CmId inner;
    final FaultyProvider faults;

    private final FaultyDevice device;
    private volatile boolean listening;
    private volatile boolean announced;

    FaultyId(FaultyChannel channel, CmId inner) throws IOException {
        super(channel);
        this.inner = inner;
        device = channel.owner;
        faults = device.faults;
    }

    boolean isListening() {
        return listening;
    }

    /** Whether the provider's user knows of it. */
    boolean isAnnounced() {
        return announced;
    }

    void announced() {
        announced = true;
    }

    @Override
    public void listen(int backlog) throws IOException {
        inner.listen(backlog);
        listening = true;
    }

    @Override
    public QueuePair createQP(IbvPd pd, IbvQPInitAttr attr) throws IOException {
        faults.check(Call.CREATE_QP);
        if (!(pd instanceof FaultyDevice.Domain domain)
                || !(attr.getSend_cq() instanceof FaultyCompletionQueue cq)
                || !cq.equals(attr.getRecv_cq())) {
            throw new ErrnoException("create a queue pair from another provider's handles", Errno.EINVAL);
        }
        if (attr.cap().getMax_recv_wr() > faults.maxReceives()) {
            throw new ErrnoException("create a queue pair beyond the injected limit", faults.errnoBeyondMaxReceives());
        }
        QpInitAttr copy = new QpInitAttr(
                cq.inner, attr.cap().getMax_send_wr(), attr.cap().getMax_recv_wr(), QpInitAttr.maxKeysOf(attr));
        copy.cap().setMax_inline_data(attr.cap().getMax_inline_data());
        copy.setSq_sig_all(attr.getSq_sig_all());
        copy.setQp_type(attr.getQp_type());
        QueuePair queuePair = new FaultyQueuePair(faults, inner.createQP(domain.inner, copy), pd, cq);
        setQp(queuePair);
        return faults.opened(queuePair);
    }

    @Override
    public int destroyQP() throws IOException {
        QueuePair queuePair = getQp();
        int result = inner.destroyQP();
        if (queuePair != null) {
            queuePair.close();
            setQp(null);
        }
        faults.released(queuePair == null ? new Object() : queuePair);
        return result;
    }

    @Override
    public int destroyId() throws IOException {
        if (getQp() != null) {
            destroyQP();
        }
        int result = inner.destroyId();
        close();
        device.ids.remove(inner);
        faults.released(this);
        return result;
    }

    @Override
    public byte getPort_num() {
        return inner.getPort_num();
    }

    @Override
    public void reject(byte[] privateData) throws IOException {
        inner.reject(privateData);
    }

    @Override
    public void typeOfService(int tos) throws IOException {
        inner.typeOfService(tos);
    }

    @Override
    public void notifyEstablished() throws IOException {
        faults.check(Call.NOTIFY_ESTABLISHED);
        inner.notifyEstablished();
    }

    @Override
    protected void moving(EventChannel target) throws IOException {
        inner.moveTo(((FaultyChannel) target).inner);
    }

    @Override
    public void limitHandshakes(int limit) {
        inner.limitHandshakes(limit);
    }

    @Override
    public long handshakesOverLimit() {
        return inner.handshakesOverLimit();
    }

    @Override
    public void bindAddr(SocketAddress address) throws IOException {
        inner.bindAddr(address);
    }

    @Override
    public void resolveAddr(@Nullable SocketAddress source, SocketAddress target, int timeoutMs) throws IOException {
        faults.check(Call.RESOLVE_ADDRESS);
        inner.resolveAddr(source, target, timeoutMs);
    }

    @Override
    public void resolveRoute(int timeoutMs) throws IOException {
        faults.check(Call.RESOLVE_ROUTE);
        inner.resolveRoute(timeoutMs);
    }

    @Override
    public void connect(RdmaConnParam param) throws IOException {
        faults.check(Call.CONNECT);
        inner.connect(param);
    }

    @Override
    public void accept(RdmaConnParam param) throws IOException {
        faults.check(Call.ACCEPT);
        inner.accept(param);
    }

    @Override
    public int disconnect() throws IOException {
        return inner.disconnect();
    }

    @Override
    public SocketAddress getSource() throws IOException {
        return inner.getSource();
    }

    @Override
    public SocketAddress getDestination() throws IOException {
        return inner.getDestination();
    }
}
