package io.lnet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

class JsonReportTest {
    @Test
    void theJsonKeepsAwkwardTextAndEverySetting() {
        Map<String, String> setup = Map.of("processors", "a \"b\"\\\n");
        String json = JsonReport.of(setup, List.of(Results.comparison(Scenario.ALL.getFirst())), "[]", Map.of());
        Map<?, ?> parsed = (Map<?, ?>) new Load(LoadSettings.builder().build()).loadFromString(json);
        assertThat(parsed.get("setup")).isEqualTo(setup);
        assertThat(parsed.get("scenarios").toString()).contains("path=slow", "rounds=[10.0, 20.0, 9000.0]");
    }

    @Test
    void theJsonHoldsEachRoundOfAFigureAndOfItsBaseline() {
        assertThat(JsonReport.of(Map.of(), List.of(), "[]", Map.of(Part.PEERS, List.of(Results.COST))))
                .contains("\"peers\": [", "[2.0000, 30.0000, 8.0000]", "[1.0000, 10.0000, 8.0000]");
    }
}
