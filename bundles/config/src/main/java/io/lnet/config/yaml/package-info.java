/** The YAML of lnet.conf and lnet_routes.conf, block by block. */
@NullMarked
package io.lnet.config.yaml;

import org.jspecify.annotations.NullMarked;
