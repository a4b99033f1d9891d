package jlaunch.core.tasks;

import com.google.common.hash.Hashing;
import java.util.List;
import jlaunch.api.ByteText;
import jlaunch.api.Words;
import jlaunch.core.cli.ShellWords;

/**
 * One line of a task file.
 *
 * @param number counts tasks from 1, so that comments and blank lines can be added without upsetting a log
 * @param position the file and line, for messages
 */
record Task(int number, String position, String text) {
    List<String> words() {
        return ShellWords.split(text);
    }

    /** The same however the line is spaced, quoted or commented. */
    String command() {
        return Words.forShell(words());
    }

    /** Tells whether a logged task is still this one. Logs hold it, so it must never change. */
    long fingerprint() {
        return Hashing.farmHashFingerprint64()
                .hashBytes(ByteText.encode(String.join("\0", words())))
                .asLong();
    }

    String name() {
        return "task " + number + " (" + position + ")";
    }
}
