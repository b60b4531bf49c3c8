/** The contract between the router and a network driver. */
@Export
@Version("2.0.0")
@NullMarked
package io.lnet.api.lnd;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
