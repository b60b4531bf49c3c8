/**
 * Mends Karaf 4.4: it learns who runs a command on JDK 25, where {@code Subject.getSubject} always throws, and it stops
 * cleanly on a signal.
 */
@Export
@Version("1.0.0")
@NullMarked
package io.lnet.karaf;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
