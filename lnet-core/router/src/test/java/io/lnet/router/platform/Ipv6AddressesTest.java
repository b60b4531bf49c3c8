package io.lnet.router.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

class Ipv6AddressesTest {
    private static final List<String> LINES = """
            fd000000000000000000000000000009 02 40 00 80     eth0
            fd000000000000000000000000000001 02 40 00 01     eth0
            fd000000000000000000000000000002 02 40 00 20     eth0
            fd000000000000000000000000000003 02 40 00 c8     eth0
            fd000000000000000000000000000005 02 40 00 00     eth0
            fe800000000000000000000000000001 03 40 20 80     eth1
            """.lines().toList();

    @Test
    void theLowestAddressThatWillLastIsTaken() {
        assertThat(Ipv6Addresses.lasting("eth0", LINES)).contains(InetAddress.ofLiteral("fd00::5"));
    }

    @Test
    void aLinkLocalAddressIsNotTaken() {
        assertThat(Ipv6Addresses.lasting("eth1", LINES)).isEmpty();
    }
}
