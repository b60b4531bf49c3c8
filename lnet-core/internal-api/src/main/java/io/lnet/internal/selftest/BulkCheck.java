package io.lnet.internal.selftest;

/** How much of a bulk transfer its receiver compares with the pattern. */
public enum BulkCheck {
    NONE,

    /** The first and the last 8 bytes of each page. */
    SIMPLE,

    FULL
}
