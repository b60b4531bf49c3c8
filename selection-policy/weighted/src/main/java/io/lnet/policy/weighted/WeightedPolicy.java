package io.lnet.policy.weighted;

import io.lnet.api.policy.PolicySettings;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import java.util.Map;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Modified;

/** Shares bytes among unequal rails, by link speed or by configured weights. */
@Component(configurationPid = WeightedPolicy.PID)
public final class WeightedPolicy implements SelectionPolicy {
    static final String PID = "io.lnet.policy.weighted";

    private final PolicySettings<Weights> weights = new PolicySettings<>(PID, Weights::read);

    @Activate
    @Modified
    public void configure(Map<String, Object> properties) {
        weights.update(properties);
    }

    @Override
    public String name() {
        return "weighted";
    }

    @Override
    public Selector newSelector() {
        return new WeightedSelector(weights);
    }

    @Override
    public String describe(long[] notes) {
        return notes[WeightedSelector.WEIGHT] == 0 ? "" : "weight " + notes[WeightedSelector.WEIGHT];
    }
}
