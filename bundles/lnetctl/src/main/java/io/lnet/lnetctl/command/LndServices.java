package io.lnet.lnetctl.command;

import io.lnet.api.admin.LndAdministration;
import io.lnet.api.admin.LndReloader;
import java.util.Optional;
import java.util.function.Supplier;

/** What the {@code lnd} commands work on. The reloader is a bundle of its own, which may be absent. */
public record LndServices(LndAdministration router, Supplier<Optional<LndReloader>> reloader) {}
