/** The router's state as trees with Lustre's keys, independent of how they are printed. */
@NullMarked
package io.lnet.lnetctl.report;

import org.jspecify.annotations.NullMarked;
