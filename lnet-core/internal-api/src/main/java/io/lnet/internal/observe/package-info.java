/** The contract for bundles that watch forwarded traffic, and what they offer to tools. */
@Export
@Version("1.0.0")
@NullMarked
package io.lnet.internal.observe;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
