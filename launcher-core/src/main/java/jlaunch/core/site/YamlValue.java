package jlaunch.core.site;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.api.Words;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * A piece of a YAML file that knows its line. SnakeYAML only builds the tree and constructs no object, and every scalar
 * stays text as written: {@code no}, {@code 010} and {@code 1:2} are not turned into booleans and numbers.
 */
final class YamlValue {
    /** SnakeYAML takes quadratic time over one long scalar, so the whole file is kept small. */
    private static final int MAX_CHARACTERS = 1 << 20;

    private final String file;
    private final Node node;
    private final String name;

    private YamlValue(String file, Node node, String name) {
        this.file = file;
        this.node = node;
        this.name = name;
    }

    /** Empty if the file holds only comments. */
    static Optional<YamlValue> parse(TextFile file) {
        if (file.text().length() > MAX_CHARACTERS) {
            throw LaunchException.input("the site file " + file.name() + " is larger than the limit of 1 MiB");
        }
        LoaderOptions options = new LoaderOptions();
        Resolver textOnly = new Resolver() {
            @Override
            protected void addImplicitResolvers() {}
        };
        try {
            Node root = new Composer(new ParserImpl(new StreamReader(file.text()), options), textOnly, options)
                    .getSingleNode();
            return Optional.ofNullable(root).map(node -> new YamlValue(file.name(), node, "a site file"));
        } catch (MarkedYAMLException e) {
            throw malformed(file, e);
        } catch (ReaderException e) {
            int at = Math.max(0, file.text().indexOf(e.getCodePoint()));
            throw LaunchException.input("holds a control character or is not UTF-8; save it as plain text in UTF-8")
                    .at(file.name() + ":"
                            + file.text().substring(0, at + 1).lines().count());
        } catch (YAMLException | NumberFormatException e) {
            throw LaunchException.input("not valid YAML: " + e.getMessage()).at(file.name());
        }
    }

    private static LaunchException malformed(TextFile file, MarkedYAMLException e) {
        String problem = e.getContext() == null ? e.getProblem() : e.getContext() + ": " + e.getProblem();
        if (problem.contains("'`'")) {
            problem = "it has a backquote; leave out Markdown's fences";
        } else if (problem.contains("TAB")) {
            problem = "it has a tab where YAML allows only spaces";
        } else if (file.text().indexOf('\u00A0') >= 0) {
            problem += "; the file has no-break spaces, which must be plain ones";
        } else if (problem.contains("flow") && problem.endsWith("[")) {
            problem += "; put a host list such as \"n[1-4]\" in quotes";
        }
        Mark mark = problem.contains("simple key") ? e.getContextMark() : e.getProblemMark();
        return LaunchException.input("not valid YAML: " + problem)
                .at(mark == null ? file.name() : file.name() + ":" + (mark.getLine() + 1));
    }

    String position() {
        return file + ":" + (node.getStartMark().getLine() + 1);
    }

    LaunchException error(String message) {
        return LaunchException.input(message).at(position());
    }

    private boolean isBlank() {
        return node instanceof ScalarNode scalar
                && scalar.isPlain()
                && List.of("", "~", "null").contains(scalar.getValue());
    }

    String text() {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw error(name + " takes a single value");
    }

    /** Reads the text with a function whose errors get this position. */
    <T> T as(Function<String, T> reader) {
        String text = text().strip();
        if (text.isEmpty()) {
            throw error(name + " has no value");
        }
        try {
            return reader.apply(text);
        } catch (LaunchException e) {
            throw e.at(position());
        }
    }

    /** A list's items. A single value counts as a list of one. */
    List<YamlValue> items() {
        if (node instanceof SequenceNode sequence) {
            return sequence.getValue().stream()
                    .map(item -> new YamlValue(file, item, "an item of " + name))
                    .toList();
        }
        return isBlank() ? List.of() : List.of(this);
    }

    /** The words of a value or of a list's items, split at commas and blanks, each read by the function. */
    <T> List<T> words(Function<String, T> reader) {
        List<T> values = new ArrayList<>();
        for (YamlValue item : items()) {
            values.addAll(item.as(text ->
                    Words.of(text.replace(',', ' ')).stream().map(reader).toList()));
        }
        return values;
    }

    /** A mapping whose keys are the user's own names, each checked by the function. */
    Map<String, YamlValue> entries(Function<String, String> keyReader) {
        Map<String, YamlValue> entries = new LinkedHashMap<>();
        if (isBlank()) {
            return entries;
        }
        if (!(node instanceof MappingNode mapping)) {
            throw error(name + " takes lines of the form 'key: value', with a blank after the colon");
        }
        for (NodeTuple entry : mapping.getValue()) {
            YamlValue key = new YamlValue(file, entry.getKeyNode(), "a key");
            String text = key.as(keyReader);
            if (entries.put(text, new YamlValue(file, entry.getValueNode(), Words.excerpt(text))) != null) {
                throw key.error(Words.excerpt(text) + " is given twice");
            }
        }
        return entries;
    }

    /** A mapping with only these keys, in any letter case and with {@code _} for {@code -}. */
    Map<String, YamlValue> fields(List<String> keys) {
        return entries(text -> {
            String key = Ascii.toLowerCase(text).replace('_', '-');
            if (!keys.contains(key)) {
                throw LaunchException.input("unknown key " + Words.excerpt(text) + "; the nearest is '"
                        + Words.nearest(key, keys) + "' (the keys here are " + String.join(", ", keys) + ")");
            }
            return key;
        });
    }
}
