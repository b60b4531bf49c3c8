package io.lnet.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lnet.api.NetType;
import io.lnet.api.config.NiConfig;
import io.lnet.api.config.Setting;
import io.lnet.api.lnd.tunables.TunableTable;
import io.lnet.config.model.InstalledLnds;
import io.lnet.internal.config.ConfigSource;
import io.lnet.internal.config.ParsedConfig;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeclaredTunablesTest {
    @TempDir
    Path deploy;

    private final LustreFormat format =
            new LustreFormat(List.of(), () -> InstalledLnds.outsideAContainer().addJarsIn(deploy));

    private void deployKfi(String declaration) throws IOException {
        Files.writeString(deploy.resolve("notes.txt"), "no jar");
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(deploy.resolve("my lnd.jar")))) {
            jar.putNextEntry(new ZipEntry(TunableTable.resourceOf(NetType.KFI)));
            jar.write(declaration.getBytes(StandardCharsets.UTF_8));
        }
    }

    private ParsedConfig parse(String... texts) {
        return format.parse(
                Stream.of(texts).map(text -> new ConfigSource("f", text)).toList());
    }

    private static String kfiWith(String tunable) {
        return "net:\n- net type: kfi\n  local NI(s):\n  - nid: 1@kfi\n    lnd tunables: {" + tunable + "}\n";
    }

    @Test
    void aThirdPartysTunablesAreCheckedAndTakeTheOptionsOfItsModule() throws IOException {
        assertThat(parse(kfiWith("auth_key: 999")).warnings())
                .singleElement()
                .asString()
                .contains("no LND for it is installed");
        deployKfi("module kkfilnd\nalias key auth_key\nauth_key | 1..255 | 255 | The key.\n");

        assertThatThrownBy(() -> parse(kfiWith("auth_key: 999")))
                .hasMessageContaining("not a whole number from 1 to 255");
        assertThatThrownBy(() -> parse(kfiWith("auth_kye: 9"))).hasMessageContaining("did you mean 'auth_key'");
        ParsedConfig parsed = parse(kfiWith(""), "options kkfilnd key=9\n");
        assertThat(parsed.warnings()).isEmpty();
        assertThat(parsed.config().nis().getFirst().lndTunables())
                .map(each -> each.key() + "=" + each.value())
                .containsExactly("auth_key=9");
    }

    @Test
    void theOptionsOfAnLndThatIsInstalledLaterAreKept() {
        ParsedConfig parsed = new LustreFormat(List.of(), InstalledLnds::new)
                .parse(List.of(new ConfigSource(
                        "f",
                        "options lnet networks=o2ib\noptions ko2iblnd peer_credits=32 service=988 ipif_name=ib1")));

        NiConfig ni = parsed.config().nis().getFirst();
        assertThat(ni.tunables().peerCredits()).isEqualTo(32);
        assertThat(ni.interfaceName()).isEqualTo("ib1");
        assertThat(ni.lndTunables()).map(Setting::key).containsExactly("service");
    }

    @Test
    void theJarOfAReloadThatDidNotFinishIsPassedOver() throws IOException {
        deployKfi("auth_key | 1..255 | 255 | The key.\n");
        Files.createFile(deploy.resolve("my lnd.jar.trial"));

        assertThat(format.lnds())
                .map(TunableTable::netType)
                .contains(NetType.TCP)
                .doesNotContain(NetType.KFI);
    }

    @Test
    void aBrokenDeclarationIsNamedAndRefusesNoFile() throws IOException {
        deployKfi("auth_key | 1..255\n");

        assertThat(parse(kfiWith("auth_key: 9")).warnings())
                .anyMatch(line -> line.contains("my lnd.jar!/META-INF/lnet/kfi.tunables:1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "o2ib"})
    void theManualListsWhatTheLndDeclares(String net) {
        String rows = format.lnds().stream()
                .filter(lnd -> lnd.netType().toString().equals(net))
                .flatMap(lnd -> lnd.tunables().stream())
                .map(each -> "| `%s` | %s | %s | %s |\n"
                        .formatted(each.key(), each.values(), each.defaultValue(), each.meaning()))
                .collect(Collectors.joining());

        assertThat(Path.of("../../docs/" + net + ".md")).content().contains("|---|---|---|---|\n" + rows + "\n");
    }
}
