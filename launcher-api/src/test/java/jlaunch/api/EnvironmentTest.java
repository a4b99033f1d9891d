package jlaunch.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class EnvironmentTest {
    @Property(seed = "1", tries = 200)
    void layersReadAsOneMapThatHadThemPutInTurn(@ForAll("layers") List<Map<String, String>> layers) {
        Map<String, String> expected = new LinkedHashMap<>(layers.getFirst());
        Environment environment = Environment.of(expected);
        for (Map<String, String> layer : layers.subList(1, layers.size())) {
            expected.putAll(layer);
            environment = environment.with(layer);

            assertThat(environment.entries().stream().map(ByteText::decode))
                    .containsExactlyElementsOf(
                            expected.entrySet().stream().map(Object::toString).toList());
            assertThat(environment).isEqualTo(Environment.of(expected));
            assertThat(environment.has("A")).isEqualTo(expected.containsKey("A"));
            assertThat(environment.get("A").orElse("")).isEqualTo(expected.getOrDefault("A", ""));
        }
    }

    @Provide
    Arbitrary<List<Map<String, String>>> layers() {
        return Arbitraries.maps(Arbitraries.of("A", "B", "C", "D", "E"), Arbitraries.of("", "1", "é=", "\uDCFF"))
                .ofMaxSize(4)
                .list()
                .ofMinSize(2)
                .ofMaxSize(20);
    }
}
