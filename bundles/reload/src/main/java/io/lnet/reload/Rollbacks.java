package io.lnet.reload;

import io.lnet.api.NetType;
import io.lnet.api.lnd.HandoverException;
import io.lnet.internal.admin.LndReloader;
import io.lnet.internal.admin.Reload;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.framework.BundleException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Goes back to the previous jar, on request or when its successor throws during its probation. One thread calls. */
final class Rollbacks {
    private static final Logger LOG = LoggerFactory.getLogger(Rollbacks.class);

    private final Reloader reloader;
    private final PreviousJars jars;
    private final Map<NetType, String> lastCauses = new ConcurrentHashMap<>();

    Rollbacks(Reloader reloader) {
        this.reloader = reloader;
        jars = reloader.previousJars();
    }

    Reload rollBack(NetType type) throws IOException, BundleException, InterruptedException {
        if (jars.find(type).isEmpty()) {
            throw new HandoverException(
                    "the " + type + " LND has no previous jar; one is kept from a reload with a jar until a rollback");
        }
        Reload reload = reloader.force(type, LndJar.read(jars.jarOf(type)));
        jars.forget(type);
        return reload;
    }

    void threw(RunningLnd faulty, String cause) throws IOException, BundleException, InterruptedException {
        reloader.threw(faulty.bundle().getBundleId());
        NetType type = faulty.lnd().netType();
        String version = faulty.bundle().getVersion().toString();
        PreviousJars.Note note = jars.find(type).orElse(null);
        if (note == null
                || !note.successor().equals(version)
                || jars.probationLeft(note).isZero()) {
            return;
        }
        LOG.warn(
                "The {} LND {} threw during its probation, so the router goes back to {}: {}",
                type,
                version,
                note.previous(),
                cause);
        try {
            rollBack(type);
            lastCauses.put(type, version + " threw " + cause);
        } catch (HandoverException e) {
            // Each further exception would try again.
            jars.endProbation(type, note);
            LOG.error("The {} LND cannot go back to {}: {}", type, note.previous(), e.getMessage());
        }
    }

    /** Any thread may call. */
    LndReloader.WayBack wayBack(NetType type) {
        Optional<PreviousJars.Note> note = jars.find(type);
        return new LndReloader.WayBack(
                note.map(PreviousJars.Note::previous).orElse(null),
                note.map(jars::probationLeft).orElse(Duration.ZERO),
                lastCauses.get(type));
    }
}
