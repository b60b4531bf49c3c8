/** Lets Karaf 4.4 learn who runs a command on JDK 25, where {@code Subject.getSubject} always throws. */
@Export
@Version("1.0.0")
@NullMarked
package io.lnet.karaf;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
