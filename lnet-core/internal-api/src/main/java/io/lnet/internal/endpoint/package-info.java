/** PUT and GET for local code. */
@Export
@Version("1.0.0")
@NullMarked
package io.lnet.internal.endpoint;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
