package jlaunch.core.mpi;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import java.io.File;
import java.util.List;
import java.util.Optional;

/**
 * Tells the MPI libraries apart. A file name is not enough: MPICH, MVAPICH, Intel MPI and Open MPI 1.10 all call
 * themselves {@code libmpi.so.12}. So this asks for symbols that only one of them exports, and, for those that hide
 * theirs, looks at what is installed beside the library.
 */
record MpiSignature(MpiFamily family, int major) {
    static MpiSignature of(SharedLibraries.Loaded library) {
        Optional<OpenFile> opened = OpenFile.open(library.path());
        if (opened.isPresent()) {
            try (OpenFile file = opened.get()) {
                Optional<ElfFile> elf = ElfFile.parse(file);
                if (elf.isPresent()) {
                    return of(elf.get(), library.path(), library.needed());
                }
            }
        }
        return new MpiSignature(MpiFamily.UNKNOWN, 0);
    }

    private static MpiSignature of(ElfFile elf, String path, List<String> needed) {
        if (elf.defines("ompi_mpi_comm_world")) {
            int major = leadingNumber(elf.constant("ompi_version_string"));
            return new MpiSignature(MpiFamily.OPEN_MPI, major == 0 && needed.contains("libopen-pal.so.80") ? 5 : major);
        }
        if (!elf.defines("PMPI_Init")) { // A serial stub, or something else of that name.
            return new MpiSignature(MpiFamily.UNKNOWN, 0);
        }
        // MPICH 3.3 renamed this constant, and Intel MPI 2019 is the first that derives from that release.
        String version = elf.constant("MPII_Version_string");
        if (elf.defines("I_MPI_Check_image_status") || near(path, "libmpi_ilp64.so", "../libmpi_ilp64.so")) {
            boolean old = version.isEmpty() && near(path, "libtmi.so", "../libtmi.so", "libmpigf.so", "../libmpigf.so");
            return new MpiSignature(MpiFamily.INTEL, old ? MpiLibrary.INTEL_OFI - 1 : MpiLibrary.INTEL_OFI);
        }
        if (elf.defines("mv2_enable_affinity") || elf.defines("rdma_num_hcas")) {
            return new MpiSignature(MpiFamily.MVAPICH2, 2);
        }
        if (near(path, "../bin/mpiname", "pkgconfig/mvapich.pc")
                || Ascii.toLowerCase(path).contains("mvapich")) {
            boolean old = version.isEmpty() && elf.defines("MPIR_Version_string");
            return old ? new MpiSignature(MpiFamily.MVAPICH2, 2) : new MpiSignature(MpiFamily.MVAPICH, 0);
        }
        return new MpiSignature(MpiFamily.MPICH, leadingNumber(version));
    }

    private static boolean near(String library, String... names) {
        String directory = library.substring(0, library.lastIndexOf('/') + 1);
        for (String name : names) {
            if (new File(directory + name).exists()) {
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
