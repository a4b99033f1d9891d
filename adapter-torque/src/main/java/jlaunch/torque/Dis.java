package jlaunch.torque;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import jlaunch.api.ByteText;

/**
 * PBS's "data is strings" encoding. An integer is a sign and digits; before more than one digit goes their count, and
 * so on: {@code +5}, {@code 2+15}, {@code 210+1234567890}. A string is its length as an integer, then its bytes.
 */
final class Dis {
    private static final int MAX_DIGITS = 10;

    private Dis() {}

    static void write(ByteArrayOutputStream out, int value) {
        String digits = Long.toString(Math.abs((long) value));
        StringBuilder text = new StringBuilder(value < 0 ? "-" : "+").append(digits);
        while (digits.length() > 1) {
            digits = Integer.toString(digits.length());
            text.insert(0, digits);
        }
        out.writeBytes(text.toString().getBytes(US_ASCII));
    }

    static void write(ByteArrayOutputStream out, String text) {
        byte[] bytes = ByteText.encode(text);
        write(out, bytes.length);
        out.writeBytes(bytes);
    }

    static int readInt(InputStream in) throws IOException {
        int count = 1;
        int first = next(in);
        while (first != '+' && first != '-') {
            long longer = digits(in, first, count);
            if (longer <= count || longer > MAX_DIGITS) {
                throw notANumber();
            }
            count = (int) longer;
            first = next(in);
        }
        long value = (first == '-' ? -1 : 1) * digits(in, next(in), count);
        if (value != (int) value) {
            throw notANumber();
        }
        return (int) value;
    }

    static void skipString(InputStream in) throws IOException {
        in.skipNBytes(readInt(in));
    }

    private static long digits(InputStream in, int first, int count) throws IOException {
        long value = 0;
        for (int i = 0; i < count; i++) {
            int digit = (i == 0 ? first : next(in)) - '0';
            if (digit < 0 || digit > 9) {
                throw notANumber();
            }
            value = value * 10 + digit;
        }
        return value;
    }

    private static int next(InputStream in) throws IOException {
        int next = in.read();
        if (next < 0) {
            throw new EOFException();
        }
        return next;
    }

    private static ProtocolException notANumber() {
        return new ProtocolException("its answer is not in the TM protocol");
    }
}
