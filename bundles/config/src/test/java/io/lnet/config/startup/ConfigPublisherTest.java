package io.lnet.config.startup;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.config.Fake;
import io.lnet.internal.config.RouterConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;

class ConfigPublisherTest {
    private final Map<String, String> properties = new HashMap<>();
    private final List<String> events = new ArrayList<>();
    private final ConfigPublisher publisher = new ConfigPublisher();
    private final BundleContext context =
            Fake.of(BundleContext.class, (_, method, arguments) -> switch (method.getName()) {
                case "getProperty" -> properties.get(arguments[0]);
                case "getBundles" -> new Bundle[0];
                default -> register(arguments[1]);
            });

    @TempDir
    Path directory;

    @Test
    void aConfigurationThatThePropertiesOverruleDoesNotRestartTheRouter() throws IOException {
        properties.put("lnet.config", fileOf("tcp1"));
        publisher.activate(context, Map.of());

        publisher.modified(context, Map.of("files", fileOf("tcp2")));

        assertThat(events).containsExactly("tcp1 published");
    }

    @Test
    void otherFilesFromConfigurationAdminRestartTheRouter() throws IOException {
        publisher.activate(context, Map.of("files", fileOf("tcp1")));

        publisher.modified(context, Map.of("files", fileOf("tcp2")));
        publisher.deactivate();

        assertThat(events).containsExactly("tcp1 published", "tcp1 withdrawn", "tcp2 published", "tcp2 withdrawn");
    }

    private String fileOf(String net) throws IOException {
        return Files.writeString(directory.resolve(net), "options lnet networks=" + net + "(eth0)")
                .toString();
    }

    private ServiceRegistration<?> register(Object service) {
        note(service, " published");
        return Fake.of(ServiceRegistration.class, (_, _, _) -> {
            note(service, " withdrawn");
            return null;
        });
    }

    private void note(Object service, String what) {
        if (service instanceof RouterConfig config) {
            events.add(config.nis().getFirst().net() + what);
        }
    }
}
