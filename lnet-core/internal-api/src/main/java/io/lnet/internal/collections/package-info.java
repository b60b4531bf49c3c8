/** Collections for the data path. */
@Export
@Version("1.0.0")
@NullMarked
package io.lnet.internal.collections;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
