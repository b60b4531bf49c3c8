package io.lnet.simulation;

import io.lnet.testkit.invariants.Journal;
import io.lnet.testkit.invariants.Ledger;
import io.lnet.testkit.sim.Agenda;
import io.lnet.testkit.sim.SimulatedNetwork;

/** What all parts of one run share. */
record World(SimulatedNetwork network, Blueprint blueprint, Agenda agenda, Journal journal, Ledger ledger, Log log) {}
