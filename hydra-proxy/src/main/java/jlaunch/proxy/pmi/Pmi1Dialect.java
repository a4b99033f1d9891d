package jlaunch.proxy.pmi;

import java.util.ArrayList;
import java.util.List;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.control.wire.ByteQueue;
import org.jspecify.annotations.Nullable;

/**
 * PMI-1 on the wire: a line of {@code name=value} words, or for a spawn one field a line from {@code mcmd=spawn} to
 * {@code endcmd}. Clients do not escape blanks, so a word without {@code =} continues the field before it, and
 * {@code message=} runs to the end of the line.
 */
final class Pmi1Dialect implements PmiDialect {
    private int searched;
    private @Nullable List<String> block;
    private int blockBytes;

    @Override
    public @Nullable PmiMessage read(ByteQueue arrived) {
        while (true) {
            int end = arrived.indexOf('\n', searched);
            searched = end < 0 ? arrived.size() : 0;
            if (blockBytes + (end < 0 ? arrived.size() : end) > LONGEST) {
                throw LaunchException.input("it is longer than the limit of 1 MiB");
            }
            if (end < 0) {
                return null;
            }
            String line = ByteText.decode(arrived.take(end));
            arrived.skip(1);
            if (block != null || line.startsWith("mcmd=")) {
                PmiMessage whole = addToBlock(line);
                if (whole != null) {
                    return whole;
                }
            } else if (!line.isBlank()) {
                return parse(line);
            }
        }
    }

    private @Nullable PmiMessage addToBlock(String line) {
        List<String> fields = block == null ? new ArrayList<>() : block;
        if (line.strip().equals("endcmd")) {
            block = null;
            blockBytes = 0;
            return new PmiMessage(fields);
        }
        block = fields;
        blockBytes += line.length() + 1;
        int equals = line.indexOf('=');
        fields.add(equals < 0 ? line : line.substring(0, equals));
        fields.add(equals < 0 ? "" : line.substring(equals + 1));
        return null;
    }

    private static PmiMessage parse(String line) {
        PmiDialect.requireCommand(line);
        List<String> fields = new ArrayList<>(8);
        for (int start = 0; start < line.length(); ) {
            int equals = line.indexOf('=', start);
            String name = line.substring(start, equals);
            int blank = name.equals("message") ? -1 : line.indexOf(' ', equals);
            int next = blank < 0 ? -1 : line.indexOf('=', blank);
            int end = next < 0 ? line.length() : line.lastIndexOf(' ', next);
            String value = line.substring(equals + 1, end);
            fields.add(name);
            fields.add(name.equals("key") ? value : value.stripTrailing());
            start = end + 1;
        }
        return new PmiMessage(fields);
    }

    @Override
    public byte[] write(PmiMessage reply) {
        StringBuilder line = new StringBuilder(128);
        for (int i = 0; i < reply.size(); i++) {
            line.append(reply.name(i)).append('=').append(reply.value(i)).append(i + 1 < reply.size() ? ' ' : '\n');
        }
        return ByteText.encode(line.toString());
    }
}
