package io.lnet.config.modprobe;

import io.lnet.api.config.ConfigException;
import io.lnet.api.config.Origin;
import io.lnet.config.text.ConfigText;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Splits a modprobe file into commands and their words, with continuations joined and quotes and comments removed. */
final class ModuleWords {
    /** A word, with the line on which it begins. */
    record Word(String text, Origin origin) {}

    private final ConfigText text;
    private final List<List<Word>> commands = new ArrayList<>();
    private final List<Word> words = new ArrayList<>();
    private final StringBuilder word = new StringBuilder();
    private int wordLine;
    private char quote;

    private ModuleWords(ConfigText text) {
        this.text = text;
    }

    static List<List<Word>> of(ConfigText text) {
        ModuleWords splitter = new ModuleWords(text);
        Iterator<String> lines = text.text().lines().iterator();
        for (int number = 1; lines.hasNext(); number++) {
            splitter.take(lines.next(), number);
        }
        splitter.endCommand();
        return splitter.commands;
    }

    private void take(String line, int number) {
        if (line.isEmpty()) {
            return;
        }
        boolean continued = line.endsWith("\\");
        for (int i = 0; i < line.length() - (continued ? 1 : 0); i++) {
            char c = line.charAt(i);
            if (quote == 0 && c == '#' && word.isEmpty()) {
                continued |= i == 0 && !words.isEmpty();
                break;
            }
            take(c, number);
        }
        if (!continued) {
            endCommand();
        }
    }

    /** The manual nests one kind of quote in the other, so only the outer kind groups. */
    private void take(char c, int number) {
        if (quote == 0 && word.isEmpty()) {
            wordLine = number;
        }
        if (c == '"' || c == '\'') {
            if (quote == 0 || quote == c) {
                quote = quote == 0 ? c : 0;
            }
        } else if (quote == 0 && Character.isWhitespace(c)) {
            endWord();
        } else if (word.append(c == '\t' ? ' ' : c).length() > ConfigText.MAX_LINE_LENGTH) {
            throw refuse("longer than the limit of " + ConfigText.MAX_LINE_LENGTH + " characters");
        }
    }

    private void endWord() {
        if (!word.isEmpty()) {
            words.add(new Word(word.toString(), text.at(wordLine)));
            word.setLength(0);
        }
    }

    private void endCommand() {
        boolean isShellText = !words.isEmpty() && words.getFirst().text().matches("(?i)install|remove");
        if (quote != 0 && !isShellText) {
            throw refuse("the quote " + quote + " is never closed; a line that goes on must end with \\");
        }
        quote = 0;
        endWord();
        if (!words.isEmpty()) {
            commands.add(List.copyOf(words));
            words.clear();
        }
    }

    private ConfigException refuse(String cause) {
        int equals = word.indexOf("=");
        return new ConfigException(text.at(wordLine), equals > 0 ? word.substring(0, equals) : "line", cause);
    }
}
