package io.lnet.internal.admin;

import io.lnet.api.Nid;
import io.lnet.api.policy.Choice;
import io.lnet.api.policy.Signals;
import java.util.List;

/**
 * The path that a message would take, and the choices that led to it.
 *
 * @param destination the NID for its header, which may be another rail of the node that was asked for
 * @param steps an interface that the routing rules fix has no step
 */
public record Explanation(Nid destination, Nid source, Nid nextHop, List<Step> steps) {
    /** One choice, and the name of the policy that serves its net. */
    public record Step(Choice choice, String policy, List<Candidate> candidates, Nid winner) {}

    /** An interface on offer. The remark says what the policy has learnt of it, and may be empty. */
    public record Candidate(Signals signals, String remark) {}
}
