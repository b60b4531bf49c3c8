package io.lnet.policy.healthcredits;

import io.lnet.api.policy.PolicySettings;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import java.util.Map;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Modified;

/** The default policy, which ranks interfaces as Lustre does. */
@Component(configurationPid = HealthCreditsPolicy.PID)
public final class HealthCreditsPolicy implements SelectionPolicy {
    static final String PID = "io.lnet.policy.healthcredits";

    private final PolicySettings<Boolean> useNuma = new PolicySettings<>(PID, reader -> reader.flag("use_numa", true));

    @Activate
    @Modified
    public void configure(Map<String, Object> properties) {
        useNuma.update(properties);
    }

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
        return new HealthCreditsSelector(useNuma);
    }
}
