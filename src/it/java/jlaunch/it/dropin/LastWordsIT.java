package jlaunch.it.dropin;

import static org.assertj.core.api.Assertions.assertThat;

import jlaunch.it.MpiLibrary;
import jlaunch.it.Place;
import jlaunch.it.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Lines that a program prints and never flushes arrive at once, and so outlive it. */
class LastWordsIT {
    @ParameterizedTest
    @EnumSource
    void linesFromCArriveBeforeACrashAndWhileAWrappedProgramHangs(MpiLibrary library) {
        Result result = run(library, """
                jlaunch -n 2 $app crash 2>/dev/null | sort -u
                printf '#!/bin/sh\\n%s wait\\n' $app >wrapper; chmod +x wrapper
                start -n 2 ./wrapper >out 2>/dev/null
                await has_lines 6 out; kill $job; wait $job; sort -u out
                """);
        String lines = "last words\nrank 0 of 2\nrank 1 of 2\nstarting\n";
        assertThat(result.stdout()).isEqualTo(lines + lines);
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "OPEN_MPI_5"})
    void openMpisTerminalKeepsEarlyLinesAndEveryByte(MpiLibrary library) {
        Result result = run(library, """
                jlaunch -launcher fork -host far $app early 2>/dev/null
                python3 -c 'import sys; sys.stdout.buffer.write(bytes(range(256)) * 8192)' >expected
                jlaunch $app bytes | { sleep .5; cmp - expected; }
                """);
        assertThat(result.succeededQuietly().lines()).containsExactly("starting");
    }

    @Test
    void linesFromPythonAndFortranOutliveThem() {
        Result result = Place.ONE_NODE.run("""
                echo 'print "(a)", "fortran"; call kill(getpid(), 9); end' >crash.f90; gfortran crash.f90 -o crash
                echo 'import os; print("python"); os.kill(os.getpid(), 9)' >crash.py
                for command in ./crash 'python3 crash.py'; do
                  jlaunch $command; jlaunch sh -c "$command; exit 1"
                done 2>/dev/null
                """);
        assertThat(result.lines()).containsExactly("fortran", "fortran", "python", "python");
    }

    @Test
    void otherProgramsKeepTheirPipe() {
        Place.ONE_NODE.run("jlaunch test -p /dev/stdout").succeededQuietly();
    }

    private static Result run(MpiLibrary library, String script) {
        return Place.ONE_NODE
                .after("app=" + library.compile("output/last-words.c"))
                .run(script);
    }
}
