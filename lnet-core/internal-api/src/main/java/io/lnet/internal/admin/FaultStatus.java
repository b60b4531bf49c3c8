package io.lnet.internal.admin;

/** A fault rule, how many messages it matched, and which of them it hit. */
public record FaultStatus(FaultRule rule, long matched, MessageCounts hit) {}
