package io.lnet.reload;

import io.lnet.api.NetType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** For each net type, the jar that ran before the last reload, and a note of its successor's probation. */
record PreviousJars(Path directory, Disk disk, InstantSource clock) {
    static final Duration PROBATION = Duration.ofHours(1);

    private static final Pattern NOTE =
            Pattern.compile("version 1\nprevious (\\S+)\nsuccessor (\\S+)\nprobation_ends ([0-9]{1,12})\n");

    /** The versions are those of the bundles. */
    record Note(String previous, String successor, Instant probationEnds) {}

    /** The note goes first and comes last, so that it never describes another jar. */
    void keep(NetType type, LndJar jar, String previous, String successor, boolean onProbation) throws IOException {
        disk.delete(noteOf(type));
        disk.write(jarOf(type), jar.open());
        write(type, new Note(previous, successor, onProbation ? clock.instant().plus(PROBATION) : Instant.EPOCH));
    }

    /** Empty if there is no jar, or its note is damaged. */
    Optional<Note> find(NetType type) {
        try {
            return Optional.of(NOTE.matcher(Files.readString(noteOf(type))))
                    .filter(Matcher::matches)
                    .map(note -> new Note(
                            note.group(1), note.group(2), Instant.ofEpochSecond(Long.parseLong(note.group(3)))));
        } catch (IOException none) {
            return Optional.empty();
        }
    }

    Duration probationLeft(Note note) {
        Duration left = Duration.between(clock.instant(), note.probationEnds());
        return left.isPositive() ? left : Duration.ZERO;
    }

    void endProbation(NetType type, Note note) throws IOException {
        write(type, new Note(note.previous(), note.successor(), Instant.EPOCH));
    }

    void forget(NetType type) throws IOException {
        disk.delete(noteOf(type));
        disk.delete(jarOf(type));
    }

    Path jarOf(NetType type) {
        return directory.resolve(type + ".jar");
    }

    private Path noteOf(NetType type) {
        return directory.resolve(type + ".txt");
    }

    private void write(NetType type, Note note) throws IOException {
        String text = "version 1\nprevious " + note.previous() + "\nsuccessor " + note.successor() + "\nprobation_ends "
                + note.probationEnds().getEpochSecond() + "\n";
        Path partial = directory.resolve("partial");
        disk.write(partial, new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
        disk.move(partial, noteOf(type), StandardCopyOption.ATOMIC_MOVE);
    }
}
