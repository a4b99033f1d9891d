package jlaunch.proxy.pmix;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.proxy.pmix.link.Info;
import jlaunch.proxy.pmix.link.Key;
import jlaunch.proxy.pmix.link.Pmix;
import jlaunch.proxy.pmix.link.PmixProc;
import jlaunch.proxy.pmix.link.PmixValue;

/**
 * What the nodes of a new group have brought to it.
 *
 * @param contextId the least that any of them proposed, which no other group of the job has
 * @param endpoints their libraries' bytes about the members, end to end
 */
record GroupShares(long contextId, List<PmixProc> members, byte[] endpoints) {
    /** One node's share. */
    static byte[] of(long proposal, Info directives) {
        List<PmixProc> added = new ArrayList<>();
        directives.all(Key.GROUP_ADD_MEMBERS).forEach(value -> added.addAll(value.procs()));
        byte[] endpoints =
                directives.get(Key.GROUP_ENDPT_DATA).orElse(PmixValue.UNKNOWN).data();
        return PmixProc.writeAll(added, new Encoder().number(proposal))
                .bytes(endpoints)
                .toBytes();
    }

    /** Reads all the nodes' shares, end to end. */
    static GroupShares read(List<PmixProc> founders, byte[] shares) {
        long least = Long.MAX_VALUE;
        List<PmixProc> members = new ArrayList<>(founders);
        ByteArrayOutputStream endpoints = new ByteArrayOutputStream();
        for (Decoder in = new Decoder(shares); in.hasMore(); ) {
            least = Math.min(least, in.longNumber());
            for (PmixProc added : PmixProc.readAll(in)) {
                if (!members.contains(added)) {
                    members.add(added);
                }
            }
            endpoints.writeBytes(in.bytes());
        }
        return new GroupShares(least, members, endpoints.toByteArray());
    }

    Info results() {
        Info results = new Info()
                .add(Key.GROUP_CONTEXT_ID, Pmix.SIZE, contextId)
                .add(Key.GROUP_MEMBERSHIP, PmixValue.arrayOf(members));
        return endpoints.length == 0 ? results : results.add(Key.GROUP_ENDPT_DATA, PmixValue.of(endpoints));
    }
}
