package io.lnet.router.errors;

/** Takes what an LND has thrown. Any loop may call. */
public interface LndFailures {
    /** What makes the LND sound again, in the order of cost. */
    enum Remedy {
        /** The call changes nothing in the LND. */
        NONE,
        /** A handover to itself rebuilds its state, and shows which messages it has lost. Its connections stay. */
        HANDOVER,
        /** It may have left something open, so all of it is closed and started again. */
        COLD_START
    }

    void threw(Throwable failure, Remedy remedy);
}
