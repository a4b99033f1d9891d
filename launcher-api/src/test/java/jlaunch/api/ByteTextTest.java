package jlaunch.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ByteTextTest {
    @Property(seed = "3")
    void anyBytesComeBackUnchanged(@ForAll byte[] bytes) {
        assertThat(ByteText.encode(ByteText.decode(bytes))).isEqualTo(bytes);
    }

    @Test
    void utf8ReadsAsUsualEvenWhereASurrogatePairLooksLikeAnEscape() {
        String text = "größe \uFFFD? " + Character.toString(0x10080);

        assertThat(ByteText.decode(text.getBytes(UTF_8))).isEqualTo(text);
        assertThat(ByteText.encode(text)).isEqualTo(text.getBytes(UTF_8));
    }
}
