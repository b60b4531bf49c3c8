package io.lnet.verbs;

import com.ibm.disni.verbs.RdmaCmEvent;
import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * An event of the connection manager. {@link #getStatus} is 0, a negated error number, or for REJECTED an InfiniBand
 * reason on every transport.
 */
public final class CmEvent extends RdmaCmEvent {
    /** Nothing listens on the port; on iWARP, the TCP connection was refused. */
    public static final int REJECT_INVALID_SERVICE_ID = 8;

    public static final int REJECT_STALE_CONNECTION = 10;

    /** The peer called {@link CmId#reject}, or destroyed the id without an answer. */
    public static final int REJECT_CONSUMER_DEFINED = 28;

    private final EventType type;
    private final CmId id;
    private final ConnParam param;

    // DiSNI numbers events by their ordinals, which are librdmacm's values.
    @SuppressWarnings("EnumOrdinal")
    private CmEvent(EventType type, @Nullable CmId listener, CmId id, int status, byte[] privateData)
            throws IOException {
        super(type.ordinal(), listener, id);
        this.type = type;
        this.id = id;
        this.status = status;
        param = new ConnParam(privateData);
        conn = param;
    }

    public static CmEvent of(EventType type, CmId id, int status) {
        return of(type, id, status, new byte[0]);
    }

    public static CmEvent of(EventType type, CmId id, int status, byte[] privateData) {
        return create(type, null, id, status, privateData);
    }

    public static CmEvent connectRequest(CmId listener, CmId id, byte[] privateData) {
        return create(EventType.RDMA_CM_EVENT_CONNECT_REQUEST, listener, id, 0, privateData);
    }

    private static CmEvent create(EventType type, @Nullable CmId listener, CmId id, int status, byte[] privateData) {
        try {
            return new CmEvent(type, listener, id, status, privateData);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public EventType type() {
        return type;
    }

    /** The id that the event is about. For CONNECT_REQUEST it is a new one, which the handler now owns. */
    public CmId id() {
        return id;
    }

    /** The listening id of a CONNECT_REQUEST, else null. */
    @Override
    public @Nullable CmId getListenIdPriv() {
        return (CmId) super.getListenIdPriv();
    }

    /** What the peer gave to connect, accept or reject, possibly padded with zeros; else empty. */
    public byte[] privateData() {
        return param.privateData();
    }

    @Override
    public String toString() {
        return type + " (status " + status + ")";
    }
}
