package io.lnet.bench;

import io.lnet.testkit.traffic.ClientReport;
import java.time.Duration;

/** One timed run, with the CPU time that its relay took. */
record Sample(ClientReport report, Duration relayCpu) {}
