package io.lnet.internal.config;

/** The text of a configuration file, and the name by which messages call it. */
public record ConfigSource(String name, String text) {}
