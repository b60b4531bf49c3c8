package io.lnet.api.admin;

import io.lnet.api.config.RouteConfig;

/** A route, and whether it can be used. */
public record RouteStatus(RouteConfig config, boolean up, boolean singleHop) {}
