package io.lnet.osgi;

import org.junit.AssumptionViolatedException;
import org.junit.runner.Description;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunNotifier;
import org.junit.runners.model.InitializationError;
import org.ops4j.pax.exam.junit.PaxExam;

/** Starts a container only inside the tests' own network namespace, since its RMI ports listen on every interface. */
public final class IsolatedPaxExam extends PaxExam {
    public IsolatedPaxExam(Class<?> testClass) throws InitializationError {
        super(testClass);
    }

    @Override
    public void run(RunNotifier notifier) {
        if (Boolean.getBoolean("lnet.isolated")) {
            super.run(notifier);
            return;
        }
        for (Description test : getDescription().getChildren()) {
            notifier.fireTestStarted(test);
            notifier.fireTestAssumptionFailed(
                    new Failure(test, new AssumptionViolatedException("needs a network namespace (unshare and ip)")));
            notifier.fireTestFinished(test);
        }
    }
}
