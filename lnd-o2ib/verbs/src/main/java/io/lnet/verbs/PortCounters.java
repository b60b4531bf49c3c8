package io.lnet.verbs;

/** What a port has counted of the packets that reached it whole, and of those that reached it damaged. */
public record PortCounters(long packets, long errors) {}
