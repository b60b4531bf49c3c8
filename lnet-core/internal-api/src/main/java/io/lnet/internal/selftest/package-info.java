/** Runs the tests of Lustre's {@code lst} from this node. */
@Export
@Version("1.0.0")
@NullMarked
package io.lnet.internal.selftest;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
