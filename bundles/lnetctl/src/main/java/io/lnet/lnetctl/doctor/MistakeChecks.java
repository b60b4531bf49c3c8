package io.lnet.lnetctl.doctor;

import io.lnet.internal.admin.Mistakes;
import java.util.stream.Stream;

/** Other nodes whose configuration is wrong. */
final class MistakeChecks {
    private MistakeChecks() {}

    static Stream<Finding> findings(Mistakes mistakes) {
        return Stream.of(Mistakes.Kind.values())
                .flatMap(kind -> Observation.firstFew(mistakes.current().stream()
                        .filter(mistake -> mistake.kind() == kind)
                        .map(MistakeChecks::describe)));
    }

    private static Finding describe(Mistakes.Mistake mistake) {
        String who = mistake.culprit();
        String named = mistake.named();
        String often =
                " (" + mistake.count() + " in all, the last " + mistake.age().toSeconds() + " s ago)";
        return switch (mistake.kind()) {
            case WRONG_NET ->
                Finding.fault(
                        who + " has a wrong net number",
                        "its connection named " + named + ", and was refused" + often,
                        "on that node, give the NI and the route's gateway a net that 'lnetctl net show' lists here");
            case WRONG_ROUTE ->
                Finding.fault(
                        who + " has a wrong route",
                        "it sent a message for " + named + ", which this router does not lead to" + often,
                        "correct the route or the NID on that node, or add the route here");
            case ROUTING_LOOP ->
                Finding.fault(
                        who + " and this router form a loop",
                        "it sent a message for " + named + ", and is itself the gateway to there" + often,
                        "correct the route to that net on one of the two");
            case FORGED_SOURCE ->
                Finding.fault(
                        who + " sends under another node's NID",
                        "it named " + named + " as the source, and does not say that it forwards" + often,
                        "if it is a router, turn its routing on, or add a route through it here");
            case ACCESS_DENIED ->
                Finding.warning(
                        who + " is denied access",
                        "its message for " + named + " was dropped" + often,
                        "if it should pass, see 'lnetctl access show'");
        };
    }
}
