package io.lnet.api.lnd;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * A live thing of another long-lived bundle, such as a verbs provider's queue pair, that can stand in a {@link Handover}.
 */
@ConsumerType
public interface Handle {
    /**
     * Releases it because no successor came, on the loop of the part that handed it over. It runs the task on that loop
     * once no device can touch a message's memory through it. It may have been released already.
     */
    void abandon(Runnable whenQuiet);
}
