package io.lnet.verbs;

import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvQPInitAttr;

/** A reliable connected queue pair with one completion queue, two ranges for each send, and a number of remote keys. */
public final class QpInitAttr extends IbvQPInitAttr {
    private final int maxKeys;
    private int usualSends;
    private int usualKeys;

    /**
     * The provider adds whatever room it needs for keys and for draining. {@code cap().setMax_inline_data} is a wish, which
     * it lowers to what the device can do.
     *
     * @param maxSends the most sends and writes that hold a slot at once
     * @param maxKeys the most remote keys that are open, or not yet reported as revoked
     */
    public QpInitAttr(CompletionQueue cq, int maxSends, int maxReceives, int maxKeys) {
        this.maxKeys = maxKeys;
        usualSends = maxSends;
        usualKeys = maxKeys;
        setQp_type(IbvQP.IBV_QPT_RC);
        setSend_cq(cq);
        setRecv_cq(cq);
        cap().setMax_send_wr(maxSends);
        cap().setMax_recv_wr(maxReceives);
        cap().setMax_send_sge(2);
        cap().setMax_recv_sge(1);
    }

    /** Lets the provider size the device's queue for this much, and keep back what is posted beyond it until there is room. */
    public QpInitAttr usually(int sends, int keys) {
        usualSends = Math.min(sends, cap().getMax_send_wr());
        usualKeys = Math.min(keys, maxKeys);
        return this;
    }

    /** For providers. */
    public static int usualSendsOf(IbvQPInitAttr attr) {
        return attr instanceof QpInitAttr ours ? ours.usualSends : attr.cap().getMax_send_wr();
    }

    /** For providers. */
    public static int usualKeysOf(IbvQPInitAttr attr) {
        return attr instanceof QpInitAttr ours ? ours.usualKeys : 0;
    }

    /** For providers: the keys that any attributes ask for. */
    public static int maxKeysOf(IbvQPInitAttr attr) {
        return attr instanceof QpInitAttr ours ? ours.maxKeys : 0;
    }
}
