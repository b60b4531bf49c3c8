package io.lnet.selftest.lst;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tests that start and stop together. One in which this node is the server is a load with no units. */
final class Batch {
    private final List<Load> tests = new ArrayList<>();

    void add(Load test) {
        tests.add(test);
    }

    int activeTests() {
        return (int) tests.stream().filter(test -> test.activeUnits() > 0).count();
    }

    /** The test that was added in that place, from 1. */
    @Nullable
    Load test(int place) {
        return place >= 1 && place <= tests.size() ? tests.get(place - 1) : null;
    }

    void run() {
        if (activeTests() == 0) {
            tests.forEach(Load::run);
        }
    }

    void stop() {
        tests.forEach(Load::stop);
    }

    void abort() {
        tests.reversed().forEach(Load::abort);
    }
}
