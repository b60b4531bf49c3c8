package io.lnet.reload;

import java.lang.reflect.Field;
import java.util.Map;
import org.osgi.framework.Bundle;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes what Felix and Pax Logging keep of an uninstalled bundle for good, about 18 KB. Neither has a call for it, so
 * this reaches into their fields, and does nothing in a container that has others.
 */
final class Residue {
    private static final Logger LOG = LoggerFactory.getLogger(Residue.class);

    private Residue() {}

    static void remove(Bundle uninstalled, Bundle framework) {
        try {
            if (field(field(framework, "m_registry"), "m_inUseMap") instanceof Map<?, ?> servicesInUse) {
                servicesInUse.remove(uninstalled);
            }
            ILoggerFactory logging = LoggerFactory.getILoggerFactory();
            if (field(field(logging, "m_paxLogging"), "m_loggers") instanceof Map<?, ?> loggers) {
                String suffix = "#" + uninstalled.getBundleId();
                synchronized (loggers) {
                    loggers.keySet().removeIf(key -> key.toString().endsWith(suffix));
                }
            }
        } catch (ReflectiveOperationException | RuntimeException e) {
            LOG.debug("The container may keep a record of {}", uninstalled, e);
        }
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
