package io.lnet.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.lnet.api.Nid;
import io.lnet.api.message.ProtocolViolation;
import io.lnet.internal.admin.PingInfo;
import io.lnet.router.discovery.PingCodec;
import java.nio.ByteBuffer;
import java.util.List;

/** A ping buffer is refused, or keeps to the limit and means the same once the router has written it again. */
final class PingTarget implements Target {
    private static final int MAX_ENTRIES = 16;

    @Override
    public boolean accepts(byte[] input) {
        PingInfo info = decode(input);
        if (info == null) {
            return false;
        }
        assertThat(info.nis()).hasSizeLessThan(MAX_ENTRIES);
        assertThat(info.nis()).allMatch(ni -> !ni.nid().toString().isEmpty());
        assertThat(decode(PingCodec.encode(info))).isEqualTo(info);
        return true;
    }

    private static PingInfo decode(byte[] bytes) {
        try {
            return PingCodec.decode(ByteBuffer.wrap(bytes), MAX_ENTRIES);
        } catch (ProtocolViolation refusal) {
            return null;
        }
    }

    @Override
    public List<byte[]> seeds() {
        PingInfo.Ni tcp = new PingInfo.Ni(Nid.parse("10.0.0.1@tcp"), true);
        PingInfo.Ni o2ib = new PingInfo.Ni(Nid.parse("10.2.0.1@o2ib3"), false);
        PingInfo.Ni ipv6 = new PingInfo.Ni(Nid.parse("fd00::1@tcp1"), true);
        return List.of(
                PingCodec.encode(new PingInfo(false, false, false, 0, List.of())),
                PingCodec.encode(new PingInfo(true, true, true, 7, List.of(tcp, o2ib))),
                PingCodec.encode(new PingInfo(true, true, true, 7, List.of(ipv6, tcp, ipv6))));
    }
}
