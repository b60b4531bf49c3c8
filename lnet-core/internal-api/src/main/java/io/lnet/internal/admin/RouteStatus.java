package io.lnet.internal.admin;

import io.lnet.internal.config.RouteConfig;

/** A route, and whether it can be used. */
public record RouteStatus(RouteConfig config, boolean up, boolean singleHop) {}
