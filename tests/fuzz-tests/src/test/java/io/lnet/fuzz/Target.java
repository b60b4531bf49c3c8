package io.lnet.fuzz;

import java.util.List;

/** A parser, with what must hold of it for every input. */
interface Target {
    /** Returns whether the product took the input for a good one, and throws if it misbehaved. */
    boolean accepts(byte[] input);

    /** Good inputs for the fuzzer to start from. */
    List<byte[]> seeds();
}
