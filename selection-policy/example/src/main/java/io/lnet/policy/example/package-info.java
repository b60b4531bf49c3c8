/** The policy that docs/policies.md walks through. The distribution does not ship it. */
@NullMarked
package io.lnet.policy.example;

import org.jspecify.annotations.NullMarked;
