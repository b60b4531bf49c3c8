/** Off-heap memory for payloads. */
@Export
@Version("2.0.0")
@NullMarked
package io.lnet.api.memory;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
