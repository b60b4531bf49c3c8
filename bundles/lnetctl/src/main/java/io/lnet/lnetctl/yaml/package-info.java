/** YAML in Lustre's layouts. */
@NullMarked
package io.lnet.lnetctl.yaml;

import org.jspecify.annotations.NullMarked;
