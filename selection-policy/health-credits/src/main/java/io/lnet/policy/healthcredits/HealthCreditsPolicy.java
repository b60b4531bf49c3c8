package io.lnet.policy.healthcredits;

import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import org.osgi.service.component.annotations.Component;

/** The default policy, which ranks interfaces as Lustre does. */
@Component
public final class HealthCreditsPolicy implements SelectionPolicy {
    @Override
    public String name() {
        return "health-credits";
    }

    @Override
    public boolean isDefault() {
        return true;
    }

    @Override
    public Selector newSelector() {
        return new HealthCreditsSelector();
    }
}
