/** A node's configuration as plain data. */
@Export
@Version("1.1.0")
@NullMarked
package io.lnet.api.config;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
