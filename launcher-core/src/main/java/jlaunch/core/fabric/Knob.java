package jlaunch.core.fabric;

import java.util.List;
import jlaunch.api.Words;

/**
 * Every variable that the fabric choice can set. Each has rivals: if the user has set one of them, this one would
 * contradict it, and is left alone too.
 */
public enum Knob {
    I_MPI_FABRICS("I_MPI_FABRICS_LIST I_MPI_DEVICE"),
    I_MPI_TMI_PROVIDER(""),
    I_MPI_OFA_ADAPTER_NAME("I_MPI_OFA_NUM_ADAPTERS"),
    FI_PROVIDER("I_MPI_OFI_PROVIDER"),
    FI_VERBS_DEVICE_NAME("FI_VERBS_IFACE"),
    FI_VERBS_IFACE("FI_VERBS_DEVICE_NAME"),
    PSM3_NIC(""),
    UCX_TLS("UCX_NET_DEVICES"),
    UCX_WARN_INVALID_CONFIG("UCX_TLS UCX_NET_DEVICES"),
    UCX_NET_DEVICES(""),
    MPIR_CVAR_CH4_NETMOD(""),
    MV2_IBA_HCA("MV2_NUM_HCAS"),
    MV2_DEFAULT_PORT("MV2_IBA_HCA MV2_NUM_PORTS"),
    MV2_USE_RoCE("MV2_USE_RDMAOE MV2_USE_IWARP_MODE"),
    MV2_USE_IWARP_MODE("MV2_USE_RoCE"),
    MV2_RDMA_CM_CONF_FILE_PATH(""),
    OMPI_MCA_pml(""),
    OMPI_MCA_mtl(""),
    OMPI_MCA_btl(""),
    OMPI_MCA_osc(""),
    OMPI_MCA_btl_openib_allow_ib(""),
    OMPI_MCA_btl_openib_cpc_include("OMPI_MCA_btl_openib_cpc_exclude"),
    OMPI_MCA_btl_openib_if_include("OMPI_MCA_btl_openib_if_exclude OMPI_MCA_btl_openib_ipaddr_include"
            + " OMPI_MCA_btl_openib_ipaddr_exclude"),
    OMPI_MCA_orte_precondition_transports(""),
    FI_PSM_UUID(""),
    FI_PSM2_UUID(""),
    FI_PSM3_UUID(""),
    FI_OPX_UUID(""),
    PSM_SHAREDCONTEXTS_MAX("PSM_RANKS_PER_CONTEXT"),
    PSM2_MAX_CONTEXTS_PER_JOB("PSM2_RANKS_PER_CONTEXT PSM2_SHAREDCONTEXTS_MAX"),
    IPATH_UNIT(""),
    IPATH_PORT("IPATH_UNIT"),
    HFI_UNIT("");

    private final String rivals;

    Knob(String rivals) {
        this.rivals = rivals;
    }

    List<String> rivals() {
        return Words.of(rivals);
    }
}
