package jlaunch.core.mpi;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A shared library, open for questions. Its name says little: MPICH, MVAPICH, Intel MPI and Open MPI 1.10 all call
 * themselves {@code libmpi.so.12}. So families ask for symbols that only they export, and those that hide theirs look at
 * what is installed beside the file.
 */
record LibraryFile(String path, ElfFile elf) {
    /** The answer to a question; nothing if the file is not a readable library. */
    static <T> Optional<T> ask(String path, Function<LibraryFile, Optional<T>> question) {
        Optional<OpenFile> opened = OpenFile.open(path);
        if (opened.isEmpty()) {
            return Optional.empty();
        }
        try (OpenFile file = opened.get()) {
            return ElfFile.parse(file).flatMap(elf -> question.apply(new LibraryFile(path, elf)));
        }
    }

    static boolean defines(String path, String symbol) {
        return ask(path, file -> Optional.of(file.defines(symbol))).orElse(false);
    }

    boolean defines(String symbol) {
        return elf.defines(symbol);
    }

    /** Whether it is more than a serial stub, or something else of that name. */
    boolean isMpi() {
        return defines("PMPI_Init");
    }

    /** The version of MPICH that it derives from, if that is 3.3 or later, which renamed the constant. */
    String mpichVersion() {
        return elf.constant("MPII_Version_string");
    }

    boolean pathContains(String word) {
        return Ascii.toLowerCase(path).contains(word);
    }

    /** Whether one of these files exists, named from the library's directory. */
    boolean isNear(String... names) {
        String directory = path.substring(0, path.lastIndexOf('/') + 1);
        for (String name : List.of(names)) {
            if (Inspection.exists(directory + name)) {
                return true;
            }
        }
        return false;
    }

    /** The number that a version starts with, or 0. */
    static int leadingNumber(String version) {
        int end = 0;
        while (end < version.length() && version.charAt(end) >= '0' && version.charAt(end) <= '9') {
            end++;
        }
        Integer number = Ints.tryParse(version.substring(0, end));
        return number == null ? 0 : number;
    }
}
