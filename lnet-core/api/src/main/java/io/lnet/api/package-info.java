/** Addresses, error numbers and limits. */
@Export
@Version("1.1.0")
@NullMarked
package io.lnet.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
