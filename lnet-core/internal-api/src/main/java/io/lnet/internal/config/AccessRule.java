package io.lnet.internal.config;

import io.lnet.api.NidPattern;

/** Allows or denies the NIDs of a pattern to reach some nets through this router. */
public record AccessRule(NidPattern nets, boolean allows, NidPattern nids) {
    public AccessRule {
        if (!nets.namesNets()) {
            throw new IllegalArgumentException("'" + nets + "' is not a net, such as o2ib1 or tcp[1-3]");
        }
    }

    /** The key under which its NIDs are written. */
    public String verb() {
        return allows ? "allow" : "deny";
    }

    @Override
    public String toString() {
        return verb() + " " + nids + " to " + nets;
    }
}
