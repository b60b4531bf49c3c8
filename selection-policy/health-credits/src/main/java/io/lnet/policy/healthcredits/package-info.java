/** The health-credits policy. */
@NullMarked
package io.lnet.policy.healthcredits;

import org.jspecify.annotations.NullMarked;
