/** Sends and checks PUTs and GETs between two nodes, for demonstrations, tests and benchmarks. */
@Export
@Version("1.0.0")
@NullMarked
package io.lnet.selftest;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
