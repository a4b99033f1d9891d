package jlaunch.it.torque;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** A request in Torque's TM protocol, as the stand-in MOM reads it. It shares no code with the adapter, on purpose. */
final class TmRequest {
    static final int INIT = 100;
    static final int SPAWN = 102;
    static final int SIGNAL = 103;
    static final int OBIT = 104;

    final String job;
    final String cookie;
    final int command;
    final int event;
    final int node;
    final List<String> arguments = new ArrayList<>();
    final List<String> variables = new ArrayList<>();
    final int task;
    final int signal;

    private final InputStream in;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    TmRequest(InputStream in) throws IOException {
        this.in = in;
        if (number() != 5 || number() != 2) {
            throw new IOException("not the TM protocol of Torque 6");
        }
        job = string();
        cookie = string();
        command = number();
        event = number();
        if (number() < 1 || !List.of(INIT, SPAWN, SIGNAL, OBIT).contains(command)) {
            throw new IOException("no such task or command");
        }
        node = command == INIT ? 0 : number();
        if (command == SPAWN) {
            for (int left = number(); left > 0; left--) {
                arguments.add(string());
            }
            for (String variable = string(); !variable.isEmpty(); variable = string()) {
                variables.add(variable);
            }
        }
        task = command == SIGNAL || command == OBIT ? number() : 0;
        signal = command == SIGNAL ? number() : 0;
    }

    /** The request as it came. */
    byte[] bytes() {
        return bytes.toByteArray();
    }

    /** Each value is an integer or a string. */
    byte[] reply(int result, List<?> values) {
        StringBuilder reply = new StringBuilder("+5+2" + encode(result) + encode(event));
        for (Object value : values) {
            reply.append(value instanceof Integer number ? encode(number) : encode(("" + value).length()) + value);
        }
        return reply.toString().getBytes(UTF_8);
    }

    private static String encode(int number) {
        String digits = "" + Math.abs(number);
        return countBefore(digits) + (number < 0 ? "-" : "+") + digits;
    }

    private static String countBefore(String digits) {
        return digits.length() == 1 ? "" : countBefore("" + digits.length()) + digits.length();
    }

    private int number() throws IOException {
        return number(1);
    }

    private int number(int digits) throws IOException {
        String first = take(1);
        return "+-".contains(first)
                ? Integer.parseInt(first + take(digits))
                : number(Integer.parseInt(first + take(digits - 1)));
    }

    private String string() throws IOException {
        return take(number());
    }

    private String take(int count) throws IOException {
        byte[] taken = in.readNBytes(count);
        if (taken.length < count) {
            throw new EOFException();
        }
        bytes.writeBytes(taken);
        return new String(taken, UTF_8);
    }
}
