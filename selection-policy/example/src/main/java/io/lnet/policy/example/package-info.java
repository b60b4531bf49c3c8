/** The policy that docs/extending/writing-a-policy.md walks through. The distribution does not ship it. */
@NullMarked
package io.lnet.policy.example;

import org.jspecify.annotations.NullMarked;
