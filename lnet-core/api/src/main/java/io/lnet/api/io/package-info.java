/** Loops, timers and sockets, which the router owns and lends. */
@Export
@Version("2.0.0")
@NullMarked
package io.lnet.api.io;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
