package io.lnet.bench;

/** What happens to some nodes while bystanders are watched. */
enum Trouble {
    /** The bystander's own server has 32 MiB under way to each frozen client. */
    BULK("32 MiB to frozen", Setting.ONE_ROUTER),
    /** The same with 32 small messages. */
    SMALL("32 small to frozen", Setting.ONE_ROUTER),
    /** It sends one small message to each client that is off. */
    OFF("1 small to off", Setting.ONE_ROUTER),
    /** Many servers send to the frozen clients. */
    MANY_SENDERS("40 senders to frozen", Setting.ONE_ROUTER),
    /** Clients send more than the pool's configured size to frozen servers. */
    SHORT_POOL("pool cannot grow", Setting.SHORT_OF_MEMORY),
    /** The link between two routers pauses, and with it the traffic to the nodes behind each. */
    BLINK("link blinks", Setting.TWO_ROUTERS),
    /** One message goes to each node of a net for which two routers name each other. */
    ROUTING_LOOP("routing loop", Setting.TWO_ROUTERS);

    final String label;
    final Setting setting;

    /** The routers that it needs. */
    enum Setting {
        ONE_ROUTER,
        SHORT_OF_MEMORY,
        TWO_ROUTERS
    }

    Trouble(String label, Setting setting) {
        this.label = label;
        this.setting = setting;
    }
}
