package io.lnet.router.policy;

/** Names the policy that holds a loop. It counts its own looks rather than time, so a pause of the JVM cannot mislead it. */
final class Watchdog {
    private static final int LOOKS = 3;

    private final int loop;
    private final LoopPolicy watched;
    private long callNumber;
    private int looks;

    Watchdog(int loop, LoopPolicy watched) {
        this.loop = loop;
        this.watched = watched;
    }

    /** Once a second, on the control loop. */
    void look(Policies policies) {
        LoopPolicy.Call call = watched.callInProgress();
        if (call == null) {
            return;
        }
        if (call.number() != callNumber) {
            callNumber = call.number();
            looks = 0;
        } else if (++looks == LOOKS) {
            String reason = "it has held loop " + loop + " for " + LOOKS
                    + " s in one call; that loop moves nothing until the call returns or the router is restarted";
            policies.setAside(call.approved(), Fault.at(reason, call.thread().getStackTrace()));
        }
    }
}
