/** Keeping an LND's state between two of its bundles. */
@NullMarked
package io.lnet.router.handover;

import org.jspecify.annotations.NullMarked;
