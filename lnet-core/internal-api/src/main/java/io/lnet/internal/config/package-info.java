/** The whole configuration of a router, and the reading of its files. */
@Export
@Version("1.0.0")
@NullMarked
package io.lnet.internal.config;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
