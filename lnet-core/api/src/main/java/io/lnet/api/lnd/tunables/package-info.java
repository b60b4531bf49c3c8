/** The declaration of an LND's tunables, and their values on an NI. */
@Export
@Version("1.0.0")
@NullMarked
package io.lnet.api.lnd.tunables;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
