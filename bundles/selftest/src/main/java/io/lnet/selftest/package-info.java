/**
 * The project's own traffic generator: it sends and checks PUTs and GETs between two nodes, for demonstrations, tests and
 * benchmarks. It shares no code and no portal with Lustre's selftest protocol, which is in {@code io.lnet.selftest.lst}.
 */
@Export
@Version("1.0.0")
@NullMarked
package io.lnet.selftest;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
