package jlaunch.core.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.ByteText;
import jlaunch.core.cli.ShellWords;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TaskReaderTest {
    @Property(seed = "1", tries = 500)
    void linesAreJavasOwnHoweverTheBytesArrive(
            @ForAll @Chars({'a', 'b', '\r', '\n'}) @StringLength(max = 40) String text,
            @ForAll @IntRange(min = 1, max = 9) int piece,
            @ForAll @IntRange(min = 1, max = 12) int longest) {
        LineReader reader = new LineReader(Texts.source(text, piece), longest);
        List<String> lines = new ArrayList<>();
        for (byte[] line; (line = reader.next()) != null; ) {
            lines.add(ByteText.decode(line));
        }

        assertThat(lines)
                .isEqualTo(text.lines()
                        .map(line -> line.substring(0, Math.min(line.length(), longest + 1)))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void tasksAreNumberedAlikeWithEveryLineEndingAndInPiecesOfAnySize(String ending) {
        String text = "\uFEFF# first\n\n\techo é \n\uFEFFtrue".replace("\n", ending);

        for (int piece = 1; piece < text.length(); piece++) {
            assertThat(Texts.tasks(Texts.source(text, piece)))
                    .containsExactly(new TaskReader.Line(1, "f", 3, "echo é"), new TaskReader.Line(2, "f", 4, "true"));
        }
    }

    @Test
    void aTaskIsGivenWithoutWaitingForTheRestOfTheNextLine() {
        List<String> pieces = new ArrayList<>(List.of("one\r\n# two\nthr"));
        TaskReader reader = new TaskReader("f", () -> ByteText.encode(pieces.removeFirst()));

        assertThat(reader.next(true).orElseThrow().text()).isEqualTo("one");
        assertThat(reader.next(false)).isEmpty();
    }

    @Test
    void whatIsNoTextIsRefusedByLineWithoutReadingOn() {
        assertThatThrownBy(() -> Texts.tasks(Texts.source("true\nt\0r\0u\0e\0")))
                .hasMessageStartingWith("f:2 holds NUL bytes");
        assertThatThrownBy(() -> Texts.tasks(() -> ByteText.encode("x".repeat(4096))))
                .hasMessage("f:1: the line is longer than the limit of 1 MiB");
    }

    @Test
    void aLineMayStartWithVariablesAndNameItsStdin() {
        assertThat(ShellWords.command("A=1 B_2='x y' C= <'in put' -n 2 app D=4 '<'"))
                .isEqualTo(new ShellWords.Command(
                        List.of("A=1", "B_2=x y", "C="), List.of("-n", "2", "app", "D=4", "<"), Optional.of("in put")));
        assertThat(ShellWords.command("'A=1' cat<in # c"))
                .isEqualTo(new ShellWords.Command(List.of(), List.of("A=1", "cat"), Optional.of("in")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
            cat <          @ '<' must be followed by a file
            cat <a <b      @ stdin can come from only one file
            cat <<END      @ no shell reads this line
            cat 3<a        @ no shell reads this line
            cat <(date)    @ no shell reads this line
            cat <&3        @ no shell reads this line
            cat <a >b      @ no shell reads this line
            """)
    void otherRedirectionsAreRefused(String line, String message) {
        assertThatThrownBy(() -> ShellWords.command(line)).hasMessageStartingWith(message);
    }

    @Property(seed = "1", tries = 300)
    void aCommandsTextReadsAsThatCommand(
            @ForAll @Chars({'a', '=', ' ', '\'', '"', '<', '#', '\\', '1'}) @StringLength(max = 6) String value) {
        ShellWords.Command command = new ShellWords.Command(List.of("V=" + value), List.of(value), Optional.of(value));

        assertThat(ShellWords.command(command.text())).isEqualTo(command);
    }
}
