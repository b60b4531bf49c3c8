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
}
