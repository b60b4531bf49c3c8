package io.lnet.api.lnd;

/** A final field, which a successor needs before it can make the object. See {@link HandoverFields#get}. */
public record HandoverKey<T>(String name, Class<T> type) {}
