package jlaunch.proxy.pmi;

import com.google.common.base.Strings;
import com.google.common.primitives.Bytes;
import java.util.ArrayList;
import java.util.List;
import jlaunch.api.ByteText;
import jlaunch.api.Words;
import jlaunch.control.wire.ByteQueue;
import org.jspecify.annotations.Nullable;

/** PMI-2 on the wire: a length in six characters, aligned either way, then {@code name=value;} with {@code ;} doubled. */
final class Pmi2Dialect implements PmiDialect {
    private static final int HEADER = 6;

    @Override
    public @Nullable PmiMessage read(ByteQueue arrived) {
        if (arrived.size() < HEADER) {
            return null;
        }
        int length =
                Words.number("its length", ByteText.decode(arrived.peek(HEADER)).strip(), 1, LONGEST);
        if (arrived.size() < HEADER + length) {
            return null;
        }
        arrived.skip(HEADER);
        return parse(ByteText.decode(arrived.take(length)));
    }

    private static PmiMessage parse(String text) {
        PmiDialect.requireCommand(text);
        List<String> fields = new ArrayList<>();
        for (int start = 0, equals; (equals = text.indexOf('=', start)) >= 0; ) {
            int end = text.indexOf(';', equals);
            while (end >= 0 && text.startsWith(";;", end)) {
                end = text.indexOf(';', end + 2);
            }
            end = end < 0 ? text.length() : end;
            fields.add(text.substring(start, equals));
            fields.add(text.substring(equals + 1, end).replace(";;", ";"));
            start = end + 1;
        }
        return new PmiMessage(fields);
    }

    @Override
    public byte[] write(PmiMessage reply) {
        StringBuilder text = new StringBuilder(128);
        for (int i = 0; i < reply.size(); i++) {
            text.append(reply.name(i) + "=" + reply.value(i).replace(";", ";;") + ";");
        }
        byte[] body = ByteText.encode(text.toString());
        return Bytes.concat(ByteText.encode(Strings.padStart(Integer.toString(body.length), HEADER, ' ')), body);
    }
}
