package io.lnet.config;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.RouterConfig;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes the file that the property {@code lnet.config} names as the service on which the router starts. */
@Component(service = {})
public final class ConfigPublisher {
    static final String FILE_PROPERTY = "lnet.config";

    private static final Logger LOG = LoggerFactory.getLogger(ConfigPublisher.class);

    private @Nullable ServiceRegistration<RouterConfig> registration;

    @Activate
    void activate(BundleContext context) {
        String file = context.getProperty(FILE_PROPERTY);
        if (file == null) {
            return;
        }
        try {
            LnetConf conf = LnetConf.read(file);
            conf.warnings().forEach(warning -> LOG.warn("{}", warning));
            registration = context.registerService(RouterConfig.class, conf.config(), null);
        } catch (ConfigException e) {
            StartupFailure.report(context, String.valueOf(e.getMessage()));
        }
    }

    @Deactivate
    void deactivate() {
        if (registration != null) {
            registration.unregister();
        }
    }
}
