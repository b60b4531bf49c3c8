package io.lnet.router.platform;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.ErrnoException;
import io.lnet.api.io.HostInterface;
import io.lnet.router.platform.Devices.Address;
import io.lnet.router.platform.Devices.Device;
import java.net.InetAddress;
import java.net.StandardProtocolFamily;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DevicesTest {
    private static final Device ETH0 = new Device(2, "eth0", 0);
    private static final Device ETH1 = new Device(3, "eth1", 0);
    private static final Devices DEVICES = new Devices(
            Map.of(2, ETH0, 3, ETH1),
            List.of(
                    address(ETH0, "fd00::9", 0x80),
                    address(ETH0, "fd00::1", 0x01),
                    address(ETH0, "fd00::2", 0x20),
                    address(ETH0, "fd00::3", 0xc8),
                    address(ETH0, "fd00::5", 0),
                    address(ETH1, "fe80::1", 0x80),
                    new Address(ETH0, InetAddress.ofLiteral("10.0.0.7"), 16, 0, "eth0"),
                    new Address(ETH0, InetAddress.ofLiteral("10.0.0.3"), 16, 0, "eth0:1"),
                    new Address(ETH1, InetAddress.ofLiteral("10.0.0.4"), 24, 0, "eth1")));

    private static Address address(Device device, String ip, int flags) {
        return new Address(device, InetAddress.ofLiteral(ip), 64, flags, "");
    }

    @Test
    void theLowestAddressThatWillLastIsTaken() {
        assertThat(DEVICES.lastingIpv6("eth0").map(Address::ip)).contains(InetAddress.ofLiteral("fd00::5"));
    }

    @Test
    void aLinkLocalAddressIsNotTaken() {
        assertThat(DEVICES.lastingIpv6("eth1")).isEmpty();
    }

    @Test
    void aDeviceGivesItsFirstIpv4AddressAndAnAliasItsOwn() {
        assertThat(DEVICES.firstIpv4("eth0").map(Address::ip)).contains(InetAddress.ofLiteral("10.0.0.7"));
        assertThat(DEVICES.firstIpv4("eth0:1").map(Address::ip)).contains(InetAddress.ofLiteral("10.0.0.3"));
    }

    @Test
    void neitherAnAliasNorANarrowerSubnetIsASibling() {
        assertThat(DEVICES.siblingsOf(DEVICES.firstIpv4("eth0").orElseThrow())).isEmpty();
    }

    @Test
    void aFailedLookUpAnswersWithWhatWasSeenLast() throws ErrnoException {
        Netlink kernel = new Netlink();
        NativeInterfaces interfaces = new NativeInterfaces(kernel);

        kernel.close();

        assertThat(interfaces.byName("lo", StandardProtocolFamily.INET).map(HostInterface::linkUp))
                .contains(true);
        assertThat(interfaces.byAddress(InetAddress.ofLiteral("127.9.8.7"))).isPresent();
    }
}
