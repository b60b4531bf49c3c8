/** The test of an RDMA adapter against itself. */
@NullMarked
package io.lnet.selftest.adapter;

import org.jspecify.annotations.NullMarked;
