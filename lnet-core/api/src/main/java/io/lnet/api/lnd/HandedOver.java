package io.lnet.api.lnd;

import org.osgi.annotation.versioning.ConsumerType;

/** State that passes to a successor. */
@FunctionalInterface
@ConsumerType
public interface HandedOver {
    /**
     * Names each field once, as in {@code credits = fields.value("credits", credits)}. The same code writes the state and
     * reads it, and must change nothing outside the new object.
     */
    void declare(HandoverFields fields);
}
