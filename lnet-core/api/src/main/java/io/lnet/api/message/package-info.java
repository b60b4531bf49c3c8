/** LNet messages and how they end. */
@Export
@Version("1.1.0")
@NullMarked
package io.lnet.api.message;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
