package io.lnet.router.forward;

/** The timings of the messages that one loop handles. */
record MessageTimes(DurationCounts forwarding, DurationCounts bufferWait, DurationCounts creditWait) {
    MessageTimes() {
        this(new DurationCounts(), new DurationCounts(), new DurationCounts());
    }

    void forwarded(Transit message, long nowNs) {
        forwarding.record(nowNs - message.arrivedNs);
        bufferWait.record(message.admittedNs - message.arrivedNs);
    }

    /** For messages that have waited for neither a buffer nor a credit. */
    void forwardedAtOnce(int messages, long durationNs) {
        forwarding.record(durationNs, messages);
        bufferWait.record(0, messages);
        creditWait.record(0, messages);
    }
}
