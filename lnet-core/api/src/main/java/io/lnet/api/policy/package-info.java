/** The contract between the router and a selection policy. */
@Export
@Version("1.1.0")
@NullMarked
package io.lnet.api.policy;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
