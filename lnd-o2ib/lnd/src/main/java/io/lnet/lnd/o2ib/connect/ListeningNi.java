package io.lnet.lnd.o2ib.connect;

import io.lnet.lnd.o2ib.state.NiState;
import io.lnet.lnd.o2ib.state.Tunables;
import io.lnet.verbs.EventChannel;

/** An NI, as its adapter and listener see it. */
public interface ListeningNi {
    NiState state();

    Tunables tunablesInForce();

    /** Where the lane on that loop takes its connection events. */
    EventChannel channelOf(int loopIndex);

    void setFatal(boolean fatal);

    void lost(String causeAndRemedy);

    void close();
}
