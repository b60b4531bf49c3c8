package io.lnet.policy.weighted;

import io.lnet.api.Nid;
import io.lnet.api.NidPattern;
import io.lnet.api.config.Setting;
import io.lnet.api.config.TunableReader;
import java.util.Arrays;
import java.util.List;

/** The configured weights, such as {@code 10.0.0.1@tcp=4 10.0.1.*@tcp=1}. The first that matches a NID holds. */
record Weights(List<Rule> rules) {
    static final int NONE = 0;

    private static final int MAX_WEIGHT = 1_000_000;
    private static final int MAX_LENGTH = 4096;

    record Rule(NidPattern nids, int weight) {}

    static Weights read(TunableReader reader) {
        String text = reader.text("weights", "");
        Setting setting = reader.given("weights");
        if (setting == null || text.isEmpty()) {
            return new Weights(List.of());
        }
        if (text.length() > MAX_LENGTH) {
            throw setting.refuse("longer than the limit of " + MAX_LENGTH + " characters");
        }
        return new Weights(Arrays.stream(text.split("\\s+", -1))
                .map(item -> rule(item, setting))
                .toList());
    }

    private static Rule rule(String item, Setting whole) {
        String[] parts = item.split("=", -1);
        if (parts.length != 2) {
            throw whole.refuse("'" + item + "' is not NID=WEIGHT; separate several with spaces");
        }
        try {
            return new Rule(
                    NidPattern.parse(parts[0]),
                    new Setting(whole.key(), parts[1], whole.origin()).asInteger(1, MAX_WEIGHT));
        } catch (IllegalArgumentException e) {
            throw whole.refuse(String.valueOf(e.getMessage()));
        }
    }

    int of(Nid nid) {
        for (int i = 0; i < rules.size(); i++) {
            if (rules.get(i).nids.matches(nid)) {
                return rules.get(i).weight;
            }
        }
        return NONE;
    }
}
