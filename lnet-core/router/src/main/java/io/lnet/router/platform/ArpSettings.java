package io.lnet.router.platform;

import io.lnet.api.Errno;
import io.lnet.api.ErrnoException;
import io.lnet.router.platform.Devices.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Makes a device speak ARP for its own addresses only. It writes through netlink, since a sandbox has /proc/sys read-only. */
record ArpSettings(Netlink kernel) {
    private static final Path SETTINGS = Path.of("/proc/sys/net/ipv4/conf");
    private static final int RTM_SETLINK = 19;
    private static final int IFLA_AF_SPEC = 26;
    private static final int IFLA_INET_CONF = 1;
    private static final int RTM_DELNEIGH = 29;
    private static final int RTM_GETNEIGH = 30;
    private static final int NDMSG_BYTES = 12;
    private static final int NDM_IFINDEX = 4;
    private static final int NDM_STATE = 8;
    private static final int NUD_NOARP = 0x40;
    private static final int NUD_PERMANENT = 0x80;

    enum Setting {
        /** Answer only for an address of the device that was asked. */
        IGNORE("arp_ignore", 19, 1),
        /** Ask only in the name of an address of the device that asks. */
        ANNOUNCE("arp_announce", 18, 2);

        private final String key;
        private final int number;
        private final int value;

        Setting(String key, int number, int value) {
            this.key = key;
            this.number = number;
            this.value = value;
        }

        @Override
        public String toString() {
            return key + "=" + value;
        }
    }

    /** Those that the site has given no value, for the device or for all. */
    List<Setting> missing(Device device) throws IOException {
        List<Setting> missing = new ArrayList<>();
        for (Setting setting : Setting.values()) {
            if (isZero("all", setting) && isZero(device.name(), setting)) {
                missing.add(setting);
            }
        }
        return missing;
    }

    private static boolean isZero(String device, Setting setting) throws IOException {
        return Files.readString(SETTINGS.resolve(device).resolve(setting.key))
                .strip()
                .equals("0");
    }

    void set(Device device, List<Setting> settings) throws ErrnoException {
        NetlinkMessage values = new NetlinkMessage(0);
        settings.forEach(setting -> values.add(setting.number, setting.value));
        byte[] ipv4 = new NetlinkMessage(0).add(IFLA_INET_CONF, values.bytes()).bytes();
        kernel.request(
                "change the ARP settings of " + device.name(),
                RTM_SETLINK,
                new NetlinkMessage(Devices.IFINFOMSG_BYTES)
                        .setInt(Devices.IFI_INDEX, device.index())
                        .add(
                                IFLA_AF_SPEC,
                                new NetlinkMessage(0).add(Libc.AF_INET, ipv4).bytes()));
        forgetNeighbours(device);
    }

    /** A neighbour may have learnt the wrong port for an address. Asking for it again tells it the right one. */
    private void forgetNeighbours(Device device) throws ErrnoException {
        NetlinkMessage ipv4 = new NetlinkMessage(NDMSG_BYTES).setByte(0, Libc.AF_INET);
        for (NetlinkMessage neighbour : kernel.dump("list the neighbours", RTM_GETNEIGH, ipv4)) {
            if (neighbour.intAt(NDM_IFINDEX) == device.index()
                    && (neighbour.shortAt(NDM_STATE) & (NUD_NOARP | NUD_PERMANENT)) == 0) {
                try {
                    kernel.request("forget a neighbour of " + device.name(), RTM_DELNEIGH, neighbour);
                } catch (ErrnoException e) {
                    if (e.errno() != Errno.ENOENT) {
                        throw e;
                    }
                }
            }
        }
    }
}
