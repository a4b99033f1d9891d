package jlaunch.core.doctor;

import com.google.common.base.Ascii;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.core.fabric.Fault;
import jlaunch.core.fabric.Link;
import jlaunch.core.fabric.NodeFabrics;
import jlaunch.core.fabric.Problem;

/** A diagnosis for programs. Later versions may add keys; a change to one of these raises {@code version}. */
final class DoctorJson {
    private DoctorJson() {}

    static Map<String, Object> of(Diagnosis diagnosis) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("version", 1);
        json.put("healthy", diagnosis.isHealthy());
        json.put("fabric", diagnosis.fabric().key());
        json.put("reason", diagnosis.summary());
        json.put("groups", diagnosis.groups().stream().map(DoctorJson::group).toList());
        json.put("problems", problems(diagnosis.problems()));
        json.put("notes", problems(diagnosis.notes()));
        return json;
    }

    private static Map<String, Object> group(Diagnosis.Group group) {
        NodeFabrics node = group.sample();
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("hosts", group.hosts());
        json.put("memlock", node.node().report().memlockHard());
        json.put("ports", node.links().stream().map(link -> port(node, link)).toList());
        return json;
    }

    private static Map<String, Object> port(NodeFabrics node, Link link) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("port", link.name());
        json.put("fabric", link.port().fabric().key());
        json.put("state", DoctorTable.state(link));
        json.put("excluded", node.excludes(link));
        json.put("rate", link.port().rate());
        json.put(
                "ipInterface",
                link.port().address().isEmpty() ? "" : link.port().netdev());
        json.put("model", link.adapter().model());
        json.put("firmware", link.adapter().firmware());
        json.put("deviceFile", DoctorTable.access(link.adapter()));
        if (link.adapter().contexts() > 0) {
            json.put("contexts", link.adapter().contexts());
            json.put("freeContexts", link.adapter().freeContexts());
        }
        return json;
    }

    private static List<Map<String, Object>> problems(List<Problem> problems) {
        return problems.stream().map(DoctorJson::problem).toList();
    }

    private static Map<String, Object> problem(Problem problem) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("summary", problem.heading());
        json.put("causes", problem.faults().stream().map(DoctorJson::cause).toList());
        return json;
    }

    private static Map<String, Object> cause(Fault.Shared shared) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("kind", Ascii.toLowerCase(shared.fault().kind().name()));
        json.put("hosts", shared.hosts());
        json.put("text", shared.fault().text());
        json.put("fix", shared.fault().fix());
        return json;
    }
}
