package jlaunch.torque;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.util.List;
import jlaunch.api.ByteText;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DisTest {
    static InputStream bytes(String text) {
        return new ByteArrayInputStream(text.getBytes(ISO_8859_1));
    }

    @ParameterizedTest
    @CsvSource({"0,+0", "-1,-1", "15,2+15", "271,3+271", "1234567890,210+1234567890"})
    void digitCountsGoInFront(int value, String encoded) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Dis.write(out, value);
        assertThat(out.toString(ISO_8859_1)).isEqualTo(encoded);
        assertThat(Dis.readInt(bytes(encoded))).isEqualTo(value);
    }

    @Property(seed = "1")
    void numbersBetweenStringsOfAnyBytesReadBack(@ForAll List<Integer> numbers, @ForAll byte[] string)
            throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (int number : numbers) {
            Dis.write(out, ByteText.decode(string));
            Dis.write(out, number);
        }
        InputStream in = new ByteArrayInputStream(out.toByteArray());
        for (int number : numbers) {
            assertThat(in.readNBytes(Dis.readInt(in))).isEqualTo(string);
            assertThat(Dis.readInt(in)).isEqualTo(number);
        }
        assertThat(in).isEmpty();
    }

    @Property(seed = "2", tries = 2000)
    void noiseIsRefusedOrIsTheNumberAfterItsSign(@ForAll @Chars({'+', '-', '0', '1', '2', '3', 'x'}) String noise) {
        InputStream in = bytes(noise);
        try {
            int value = Dis.readInt(in);
            String consumed = noise.substring(0, noise.length() - in.available());
            assertThat(value).isEqualTo(Integer.parseInt(consumed.replaceFirst("^\\d*", "")));
        } catch (IOException e) {
            assertThat(e).isInstanceOfAny(ProtocolException.class, EOFException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"210+9999999999", "211+00000000001", "0+", "1+5", "+x", "PKTV1"})
    void whatIsNoIntegerIsRefused(String text) {
        assertThatThrownBy(() -> Dis.readInt(bytes(text))).isInstanceOf(ProtocolException.class);
    }
}
