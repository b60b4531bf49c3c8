package io.lnet.rdmacore;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import com.ibm.disni.verbs.RdmaConnParam;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.verbs.ConnParam;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A copy of what a connect, an accept or a reject says, for the worker that makes the call. */
final class Handshake {
    private static final int MAX_PRIVATE_DATA_BYTES = 255;

    private final byte[] privateData;
    private final byte flowControl;
    private final byte retryCount;
    private final byte rnrRetryCount;

    Handshake(RdmaConnParam param) throws ErrnoException {
        privateData = ConnParam.privateDataOf(param).clone();
        if (privateData.length > MAX_PRIVATE_DATA_BYTES) {
            throw new ErrnoException("send " + privateData.length + " bytes of private data", Errno.EINVAL);
        }
        flowControl = param.getFlow_control();
        retryCount = param.getRetry_count();
        rnrRetryCount = param.getRnr_retry_count();
    }

    /** Returns 0 or the error number. */
    int call(MemorySegment connectOrAccept, long id) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment struct = arena.allocate(Abi.PARAM_BYTES, Long.BYTES);
            struct.set(JAVA_LONG, Abi.PARAM_DATA, copyData(arena));
            struct.set(JAVA_BYTE, Abi.PARAM_DATA_LENGTH, (byte) privateData.length);
            struct.set(JAVA_BYTE, Abi.PARAM_FLOW_CONTROL, flowControl);
            struct.set(JAVA_BYTE, Abi.PARAM_RETRY_COUNT, retryCount);
            struct.set(JAVA_BYTE, Abi.PARAM_RNR_RETRY_COUNT, rnrRetryCount);
            return Native.errnoOf(connectOrAccept, id, struct.address());
        }
    }

    /** It fails only if the requester has left. */
    void reject(MemorySegment function, long id) {
        try (Arena arena = Arena.ofConfined()) {
            Native.call(function, id, copyData(arena), privateData.length);
        }
    }

    private long copyData(Arena arena) {
        return privateData.length == 0
                ? 0
                : arena.allocateFrom(JAVA_BYTE, privateData).address();
    }
}
