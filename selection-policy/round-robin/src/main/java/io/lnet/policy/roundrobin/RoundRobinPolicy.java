package io.lnet.policy.roundrobin;

import io.lnet.api.policy.PolicySettings;
import io.lnet.api.policy.SelectionPolicy;
import io.lnet.api.policy.Selector;
import java.util.Map;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Modified;

/** Even turns among the healthiest interfaces, whatever their load. */
@Component(configurationPid = RoundRobinPolicy.PID)
public final class RoundRobinPolicy implements SelectionPolicy {
    static final String PID = "io.lnet.policy.roundrobin";

    private final PolicySettings<Integer> messagesPerTurn =
            new PolicySettings<>(PID, reader -> reader.integer("messages_per_turn", 1, 1, 65_536));

    @Activate
    @Modified
    public void configure(Map<String, Object> properties) {
        messagesPerTurn.update(properties);
    }

    @Override
    public String name() {
        return "round-robin";
    }

    @Override
    public Selector newSelector() {
        return new RoundRobinSelector(messagesPerTurn);
    }
}
