package io.lnet.router;

import io.lnet.api.Errno;
import io.lnet.api.NetType;
import io.lnet.api.Nid;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.TunableReader;
import io.lnet.api.lnd.Lane;
import io.lnet.api.lnd.LaneHost;
import io.lnet.api.lnd.Lnd;
import io.lnet.api.lnd.LndDriver;
import io.lnet.api.lnd.LndHost;
import io.lnet.api.lnd.LocalNi;
import io.lnet.api.lnd.NiDriver;
import io.lnet.api.message.Header;
import io.lnet.api.message.HealthStatus;
import io.lnet.api.message.Message;
import io.lnet.api.message.ProtocolViolation;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** An LND without a wire, so that tests of the router can watch, stall and fail each send. */
final class MemoryFabric {
    /** One attempt to cross a link. */
    record Hop(Nid from, Nid to, Header header) {}

    final List<Hop> hops = new ArrayList<>();
    final List<String> violations = new ArrayList<>();

    /** A status other than OK fails the send. */
    Function<Hop, HealthStatus> outcome = hop -> HealthStatus.OK;

    /** These sends succeed and never arrive. */
    Predicate<Hop> lost = hop -> false;

    /** These fail while their memory stays held; the releases gather in {@link #flushes}. */
    Predicate<Hop> cutShort = hop -> false;

    boolean throwsOnClose;

    final List<Runnable> flushes = new ArrayList<>();

    private final Map<Nid, Port> ports = new HashMap<>();
    private final Set<Nid> stalled = new HashSet<>();
    private final List<Transfer> parked = new ArrayList<>();
    private final List<Transfer> transfers = new ArrayList<>();

    Lnd lnd(NetType type) {
        return new Lnd() {
            @Override
            public NetType netType() {
                return type;
            }

            @Override
            public LndDriver attach(LndHost host) {
                return new LndDriver() {
                    @Override
                    public NiDriver start(LocalNi ni) {
                        refuseTunables(ni.config());
                        Port port = new Port(host, ni);
                        ports.put(ni.nid(), port);
                        return port;
                    }

                    @Override
                    public void close() {}
                };
            }
        };
    }

    private static void refuseTunables(NiConfig config) {
        new TunableReader(config.lndTunables()).finish(Set.of());
    }

    boolean isListening(String nid) {
        return ports.containsKey(Nid.parse(nid));
    }

    LocalNi ni(String nid) {
        return ports.get(Nid.parse(nid)).ni;
    }

    /** Sends to this NID stay in progress until {@link #unstall}. */
    void stall(String nid) {
        stalled.add(Nid.parse(nid));
    }

    void unstall() {
        stalled.clear();
        List<Transfer> waiting = List.copyOf(parked);
        parked.clear();
        waiting.forEach(Transfer::cross);
    }

    /** Presents a header to an NI as if a neighbour had sent it, with a payload of zeros. */
    void inject(String from, String to, Header header) {
        new Transfer(new Hop(Nid.parse(from), Nid.parse(to), header), null, null).cross();
    }

    /** The hops of messages to the tests' portal, and none of LNet's own. */
    List<Hop> requests() {
        return hops.stream().filter(MemoryFabric::isRequest).toList();
    }

    static boolean isRequest(Hop hop) {
        return switch (hop.header().type()) {
            case PUT, GET -> hop.header().portal() != 0;
            case ACK, REPLY -> false;
        };
    }

    private final class Transfer {
        private final Hop hop;
        private final LaneHost senderHost;
        private final int token = transfers.size();
        private Message sending;

        Transfer(Hop hop, LaneHost senderHost, Message sending) {
            this.hop = hop;
            this.senderHost = senderHost;
            this.sending = sending;
            transfers.add(this);
        }

        void cross() {
            Port target = ports.get(hop.to());
            if (stalled.contains(hop.to())) {
                parked.add(this);
            } else if (target == null) {
                senderHost.loop().execute(() -> senderHost.neighbourDown(hop.to()));
                finish(Errno.ECONNREFUSED, HealthStatus.REMOTE_DROPPED);
            } else {
                LaneHost receiver =
                        target.ni.laneHost(target.host.loopOf(hop.from()).index());
                receiver.loop().execute(() -> arrive(receiver));
            }
        }

        private void arrive(LaneHost receiver) {
            try {
                Message arrival = receiver.arrive(hop.from(), hop.header(), token);
                if (!arrival.isWaiting()) {
                    place(receiver, arrival);
                }
            } catch (ProtocolViolation violation) {
                violations.add(violation.getMessage());
                finish(Errno.EPROTO, HealthStatus.REMOTE_ERROR);
            }
        }

        void place(LaneHost receiver, Message arrival) {
            if (sending != null) {
                MemorySegment.copy(
                        sending.slab().memory(),
                        sending.offset(),
                        arrival.slab().memory(),
                        arrival.offset(),
                        arrival.length());
            }
            boolean senderGone = senderHost != null && sending == null;
            receiver.received(arrival, senderGone ? Errno.EIO : 0, senderGone ? HealthStatus.NONE : HealthStatus.OK);
            finish(0, HealthStatus.OK);
        }

        void finish(int errno, HealthStatus status) {
            if (sending != null) {
                senderHost.loop().execute(() -> finishNow(errno, status));
            }
        }

        void finishNow(int errno, HealthStatus status) {
            Message message = sending;
            sending = null;
            if (message != null) {
                senderHost.sent(message, errno, status);
            }
        }
    }

    private final class Port implements NiDriver {
        private final LndHost host;
        private final LocalNi ni;

        Port(LndHost host, LocalNi ni) {
            this.host = host;
            this.ni = ni;
        }

        @Override
        public Lane lane(int loopIndex) {
            LaneHost laneHost = ni.laneHost(loopIndex);
            return new Lane() {
                @Override
                public void send(Message message) {
                    if (!host.loopOf(message.neighbour()).inLoop()) {
                        throw new AssertionError("sent on a loop that does not own " + message.neighbour());
                    }
                    transmit(laneHost, message);
                }

                @Override
                public void resume(Message message) {
                    transfers.get((int) message.token()).place(laneHost, message);
                }

                @Override
                public void abandon(Nid neighbour) {
                    for (Transfer transfer : List.copyOf(parked)) {
                        if (laneHost.equals(transfer.senderHost)
                                && transfer.hop.to().equals(neighbour)) {
                            parked.remove(transfer);
                            transfer.finishNow(Errno.ECANCELED, HealthStatus.NONE);
                        }
                    }
                }

                @Override
                public void close(Runnable whenClosed) {
                    for (Transfer transfer : List.copyOf(transfers)) {
                        if (laneHost.equals(transfer.senderHost)) {
                            transfer.finishNow(Errno.ESHUTDOWN, HealthStatus.NONE);
                        }
                    }
                    if (throwsOnClose) {
                        throw new IllegalStateException("a planted fault");
                    }
                    whenClosed.run();
                }
            };
        }

        private void transmit(LaneHost laneHost, Message message) {
            Hop hop = new Hop(ni.nid(), message.neighbour(), new Header().copyFrom(message.header()));
            hops.add(hop);
            HealthStatus status = outcome.apply(hop);
            if (cutShort.test(hop)) {
                flushes.add(laneHost.hold(message));
                laneHost.sent(message, Errno.ETIMEDOUT, HealthStatus.NETWORK_TIMEOUT);
            } else if (status != HealthStatus.OK) {
                laneHost.sent(message, Errno.EIO, status);
            } else if (lost.test(hop)) {
                laneHost.sent(message, 0, HealthStatus.OK);
            } else {
                new Transfer(hop, laneHost, message).cross();
            }
        }

        @Override
        public Runnable prepareRetune(NiConfig changed) {
            refuseTunables(changed);
            return () -> {};
        }

        @Override
        public Map<String, String> tunables() {
            return Map.of();
        }

        @Override
        public Map<String, Long> counters() {
            return Map.of();
        }

        @Override
        public void stopListening() {
            ports.remove(ni.nid());
        }

        @Override
        public void close() {}
    }
}
