package jlaunch.core.doctor;

import com.google.common.base.Ascii;
import java.util.List;
import jlaunch.core.cli.Json;
import jlaunch.core.fabric.Fault;
import jlaunch.core.fabric.Link;
import jlaunch.core.fabric.NodeFabrics;
import jlaunch.core.fabric.Problem;

/** A diagnosis for programs. Later versions may add keys; a change to one of these raises {@code version}. */
final class DoctorJson {
    private DoctorJson() {}

    static Object of(Diagnosis diagnosis) {
        return Json.object(
                "version", 1,
                "healthy", diagnosis.isHealthy(),
                "fabric", diagnosis.fabric().key(),
                "reason", diagnosis.summary(),
                "groups", diagnosis.groups().stream().map(DoctorJson::group).toList(),
                "problems", problems(diagnosis.problems()),
                "notes", problems(diagnosis.notes()));
    }

    private static Object group(Diagnosis.Group group) {
        NodeFabrics node = group.sample();
        return Json.object(
                "hosts", group.hosts(),
                "memlock", node.node().report().memlockHard(),
                "ports", node.links().stream().map(link -> port(node, link)).toList());
    }

    private static Object port(NodeFabrics node, Link link) {
        return Json.object(
                "port",
                link.name(),
                "fabric",
                link.port().fabric().key(),
                "state",
                DoctorTable.state(link),
                "excluded",
                node.excludes(link),
                "rate",
                link.port().rate(),
                "ipInterface",
                link.port().address().isEmpty() ? "" : link.port().netdev(),
                "model",
                link.adapter().model(),
                "firmware",
                link.adapter().firmware(),
                "deviceFile",
                DoctorTable.access(link.adapter()),
                "contexts",
                link.adapter().contexts(),
                "freeContexts",
                link.adapter().freeContexts());
    }

    private static List<Object> problems(List<Problem> problems) {
        return problems.stream().map(DoctorJson::problem).toList();
    }

    private static Object problem(Problem problem) {
        return Json.object(
                "summary", problem.heading(),
                "causes", problem.faults().stream().map(DoctorJson::cause).toList());
    }

    private static Object cause(Fault.Shared shared) {
        return Json.object(
                "kind", Ascii.toLowerCase(shared.fault().kind().name()),
                "hosts", shared.hosts(),
                "text", shared.fault().text(),
                "fix", shared.fault().fix());
    }
}
