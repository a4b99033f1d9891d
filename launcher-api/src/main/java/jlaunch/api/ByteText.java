package jlaunch.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/**
 * Carries arbitrary bytes in a {@code String}, because arguments and variables must reach a rank unchanged. UTF-8 reads
 * as usual, and any other byte becomes the lone surrogate U+DC00 plus its value.
 */
public final class ByteText {
    private static final int ESCAPE = 0xDC00;

    private ByteText() {}

    public static String decode(byte[] bytes) {
        return decode(bytes, 0, bytes.length);
    }

    public static String decode(byte[] bytes, int offset, int length) {
        String text = new String(bytes, offset, length, UTF_8);
        if (text.indexOf('\uFFFD') < 0) {
            return text;
        }
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
        CharBuffer out = CharBuffer.allocate(length);
        while (decoder.decode(in, out, true).isError()) {
            out.put((char) (ESCAPE | (in.get() & 0xFF)));
        }
        return out.flip().toString();
    }

    public static byte[] encode(String text) {
        byte[] plain = text.getBytes(UTF_8);
        if (plain.length == text.length() && new String(plain, ISO_8859_1).equals(text)) {
            return plain;
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream(plain.length);
        int start = 0;
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            int codePoint = text.codePointAt(i);
            if ((codePoint & ~0xFF) == ESCAPE) {
                out.writeBytes(text.substring(start, i).getBytes(UTF_8));
                out.write(codePoint);
                start = i + 1;
            }
        }
        out.writeBytes(text.substring(start).getBytes(UTF_8));
        return out.toByteArray();
    }
}
