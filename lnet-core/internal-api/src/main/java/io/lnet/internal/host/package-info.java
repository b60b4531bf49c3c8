/** What only the router may do with its platform. */
@Export
@Version("1.0.0")
@NullMarked
package io.lnet.internal.host;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
