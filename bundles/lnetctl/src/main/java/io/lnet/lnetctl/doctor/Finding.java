package io.lnet.lnetctl.doctor;

/** One thing that is wrong. */
public record Finding(Severity severity, String problem, String evidence, String remedy) {
    /** The worst comes first. */
    public enum Severity {
        /** Messages are lost or held up now. */
        FAULT,
        /** Traffic is slower or less safe than it could be. */
        WARNING
    }

    static Finding fault(String problem, String evidence, String remedy) {
        return new Finding(Severity.FAULT, problem, evidence, remedy);
    }

    static Finding warning(String problem, String evidence, String remedy) {
        return new Finding(Severity.WARNING, problem, evidence, remedy);
    }
}
