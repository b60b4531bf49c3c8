package io.lnet.verbs;

import com.ibm.disni.verbs.RdmaConnParam;
import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;

/**
 * Connection parameters with their private data on the heap. Flow control is on, and the RDMA READ depths are 0. Set the
 * retry counts with DiSNI's setters.
 */
public final class ConnParam extends RdmaConnParam {
    /** The most private data that every transport carries in a connect, an accept and a reject. */
    public static final int PORTABLE_PRIVATE_DATA_BYTES = 56;

    private final byte[] privateData;

    public ConnParam(byte[] privateData) {
        this.privateData = privateData.clone();
        private_data_len = (byte) Math.min(privateData.length, Byte.MAX_VALUE);
        flow_control = 1;
    }

    /** For providers: the private data of any parameters. Private data given by its raw address is refused. */
    public static byte[] privateDataOf(RdmaConnParam param) throws ErrnoException {
        if (param.getPrivate_data() != 0) {
            throw new ErrnoException("pass private data by address instead of in a ConnParam", Errno.EOPNOTSUPP);
        }
        return param instanceof ConnParam ours ? ours.privateData() : new byte[0];
    }

    public byte[] privateData() {
        return privateData.clone();
    }
}
