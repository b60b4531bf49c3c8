package io.lnet.policy.adaptive;

import io.lnet.api.policy.PolicySettings;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import java.util.Map;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Modified;

/** Steers away from a rail that is slow but not failing, which health cannot see. */
@Component(configurationPid = AdaptivePolicy.PID)
public final class AdaptivePolicy implements SelectionPolicy {
    static final String PID = "io.lnet.policy.adaptive";

    private final PolicySettings<Tuning> tuning = new PolicySettings<>(PID, Tuning::read);

    @Activate
    @Modified
    public void configure(Map<String, Object> properties) {
        tuning.update(properties);
    }

    @Override
    public String name() {
        return "adaptive";
    }

    @Override
    public Selector newSelector() {
        return new AdaptiveSelector(tuning);
    }

    @Override
    public String describe(long[] notes) {
        return new Rail().at(notes).describe();
    }
}
