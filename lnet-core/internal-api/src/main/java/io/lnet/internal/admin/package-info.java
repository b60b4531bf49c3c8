/** What tools can ask of a running router. */
@Export
@Version("1.0.0")
@NullMarked
package io.lnet.internal.admin;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
