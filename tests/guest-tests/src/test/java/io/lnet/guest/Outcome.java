package io.lnet.guest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;

/**
 * How a test in the guest ended, as one line of a file.
 *
 * @param failure empty if it passed
 */
record Outcome(String name, String failure) {
    static Outcome parse(String line) {
        String[] fields = line.split(" ", 2);
        return new Outcome(URLDecoder.decode(fields[0], UTF_8), URLDecoder.decode(fields[1], UTF_8));
    }

    String line() {
        return URLEncoder.encode(name, UTF_8) + " " + URLEncoder.encode(failure, UTF_8) + "\n";
    }
}
