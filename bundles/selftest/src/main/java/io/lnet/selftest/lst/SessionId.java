package io.lnet.selftest.lst;

/** Names a session: its console's NID, and a stamp of the console's choosing. */
record SessionId(long console, long stamp) {
    static final SessionId NONE = new SessionId(-1, -1);

    boolean isNone() {
        return console == NONE.console;
    }
}
