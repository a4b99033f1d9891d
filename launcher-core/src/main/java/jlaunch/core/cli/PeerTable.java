package jlaunch.core.cli;

/**
 * Every option, variable and file that the other launchers read, and what jlaunch does about it. {@link PeerSettings}
 * acts on it, and {@link PeerReference} prints it as a page of the manual.
 *
 * <p>The cells are: the launchers (Hydra, Intel, Open MPI 4 and 5, srun); the names; what follows an option; the kind;
 * and a note. A name in lower case without a dash is an MCA parameter, and one with a slash a file. {@code NAME=A,B}
 * holds for those values, where {@code on} and {@code off} are any yes and no, and a {@code *} matches any ending.
 */
final class PeerTable {
    static final String TEXT = """
            H I 4 5 | -n -np -host -hostfile -machinefile -wdir -bind-to -map-by -verbose -v -version -help -h | | read |
            H I | -f -hosts -hostlist -ppn -configfile -genv -genvlist -genvnone -genvall -env -envlist -envnone -envall \
            -l -prepend-rank -prepend-pattern -outfile-pattern -outfile -errfile-pattern -errfile -launcher -bootstrap \
            -launcher-exec -bootstrap-exec -rmk -iface -localhost -usize -binding -membind -machine -info \
            -disable-auto-cleanup -print-all-exitcodes | | read |
            H | -skip-launch-node -gpus-per-proc | | read |
            H 4 5 | -report-bindings | | read |
            I | -perhost -rr -grr -ghost -gwdir -gpath -genvexcl -envexcl -print-rank-map -prepend-timestamp -s \
            -bootstrap-exec-args -branch-count | | read |
            I 4 5 | -nolocal -path -V | | read |
            4 5 | -c -N --npernode --pernode --bynode -H --default-hostfile --app --wd -x --mca --gmca --output-filename --output-directory --tune --rank-by --rankfile -rf \
            --oversubscribe --nooversubscribe --display-map --tag-output --timestamp-output --merge-stderr-to-stdout \
            --get-stack-traces --report-state-on-timeout --stdin --timeout --enable-recovery | | read |
            5 | --omca --gomca --pmixmca --gpmixmca --prtemca --prepend-env | | read |
            H I | -machines -machinelist -hosts-group | HOSTS | as | -hosts %
            H I | -dac | | as | -disable-auto-cleanup
            H | -g | N | as | -gpus-per-proc %
            I | -r -rsh | NAME | as | --rsh-agent %
            I | -ilp64 | | as | --prepend-env LD_PRELOAD libmpi_ilp64.so
            I | -prot | | as | -genv I_MPI_PRINT_PROT 1
            I | -silent-abort | | as | -genv I_MPI_SILENT_ABORT 1
            I | -PSM2 -psm2 | | as | --fabric psm2
            I | -IB -ib | | as | --fabric infiniband
            4 5 | --prefix --app-prefix | DIR | as | --prepend-env PATH %/bin --prepend-env LD_LIBRARY_PATH %/lib:%/lib64
            5 | --mapby | WHAT | as | -map-by %
            5 | --bindto | WHAT | as | -bind-to %
            5 | --rankby | ORDER | as | --rank-by %
            4 5 | --ppr | N:WHAT | as | -map-by ppr:%
            4 5 | --byslot | | as | -map-by slot
            4 5 | -am --amca | FILES | as | --mca mca_base_param_file_prefix %
            4 5 | --display-allocation --display-devel-allocation --display-devel-map --display-diffable-map | | as | -print-rank-map
            4 5 | --do-not-launch | | as | --explain
            4 5 | --debug-daemons --debug-daemons-file --debug-devel -d --show-progress | | as | -verbose

            5 | --set-env | NAME=VALUE | as | -x %
            5 | --stream-buffering | MODE | as | --mca ompi_stream_buffering %
            5 | --initial-errhandler | NAME | as | --mca mpi_initial_errhandler %
            5 | --display-comm | | as | --mca ompi_display_comm mpi_init
            5 | --display-comm-finalize | | as | --mca ompi_display_comm mpi_finalize
            5 | --display=map*,alloc* | WHAT | as | -print-rank-map
            5 | --display=bind* | WHAT | as | -report-bindings
            5 | --output=tag,tag-detailed,tag-fullname | WHAT | as | --tag-output
            5 | --output=dir=*,directory=*,file=*,filename=* | WHAT | as | --output-directory %
            5 | --runtime-options=error-nonzero-status=f*,error-nonzero-status=0 | WHAT | as | --ignore-exit-codes
            5 | --output=rank | WHAT | as | -l
            5 | --output=timestamp | WHAT | as | -prepend-timestamp
            5 | --output=merge* | WHAT | as | --merge-stderr-to-stdout
            5 | --runtime-options=timeout=* --rtos=timeout=* | WHAT | as | --timeout %
            5 | --runtime-options=recoverable --rtos=recoverable | WHAT | as | -disable-auto-cleanup
            5 | --with-ft=ulfm,mpi,yes,true,1 | HOW | as | -disable-auto-cleanup --mca mpi_ft_enable 1
            5 | --with-ft=no,false,0 | HOW | none | It is what jlaunch does anyway
            5 | --runtime-options=donotlaunch --rtos=donotlaunch | WHAT | as | --explain
            H I | -disable-x -enable-auto-cleanup -enable-hostname-propagation -disable-hostname-propagation | | none | It is what jlaunch does anyway
            I | -ordered-output -noconf -envuser -genvuser | | none | It is what jlaunch does anyway
            4 5 | --allow-run-as-root --noprefix --no-app-prefix --enable-orterun-prefix-by-default --disable-recovery \
            --do-not-resolve --novm --hetero-nodes --leave-session-attached --fwd-environment | | none | It is what jlaunch does anyway
            H I | -demux -topolib | NAME | none | It tunes that launcher's own machinery
            I 5 | -tmpdir | DIR | none | It tunes that launcher's own machinery
            4 5 | --fwd-mpirun-port --use-regexp --enable-instant-on-support -q --quiet --no-aggregate-help --parsable \
            --parseable | | none | It tunes that launcher's own machinery
            4 5 | --personality --launch-agent --app-pmix-prefix | NAME | none | It tunes that launcher's own machinery
            4 5 | --use-hwthread-cpus --cpu-set --cpu-list --cpus-per-proc --cpus-per-rank | | read | See [binding](binding.md)
            I | -cpu-bind | | read | `list:` and a number of CPUs
            4 5 | --bind-to-core | | as | -bind-to core
            4 | --bind-to-socket | | as | -bind-to socket
            4 5 | --bycore | | as | -map-by core
            4 | --bysocket | | as | -map-by socket
            4 5 | --npersocket | N | as | -map-by ppr:%:socket
            H | -rankmap -order-nodes | | refused | order a host file, or use --rankfile
            H | -output-from | | refused | use -outfile-pattern, which gives each rank a file
            H | -gpu-subdevs-per-proc | | refused | use -gpus-per-proc
            H I | -enable-x | | refused | use -genv DISPLAY with a display that the nodes can reach
            H I 4 5 | -nameserver -pmi-port -pmi_args --ompi-server --hnp --dvm --report-uri --report-events | | refused | start all the programs with one jlaunch, or use --keep
            H I 4 5 | -gdb -gdb-args -gtool -gtoolfile -aps -mps -debug --debugger --xterm -tv --output-proctable \
            --stop-on-exec --stop-in-init --stop-in-app | | refused | run the tool as the program; -verbose traces the launch
            I | -trace -trace-imbalance -trace_imbalance -check -check-mpi -check_mpi | | refused | preload the tool's library with --prepend-env LD_PRELOAD
            I | -DAPL -dapl -OFA -ofa -OFI -ofi -TMI -tmi -PSM -psm -RDMA -rdma | | refused | use --fabric
            I | -umask -gumask | | refused | ranks have your umask, so set it in the script
            4 5 | --preload-binary --preload-files --set-cwd-to-session-dir | | refused | put the files where every node can read them
            4 5 | --max-restarts --continuous | | refused | ranks are not restarted; --tasks has --retries
            4 5 | --xml --xml-file | | refused | use --tag-output, or --explain=json
            4 5 | --display-topo | | refused | use -report-bindings
            4 5 | --report-pid | | refused | the shell has it in $!
            5 | --append-env --unset-env | | refused | use -x, --prepend-env or -genvexcl
            H I 4 5 | -hybrid-hosts -memory-alloc-kinds -profile -soft -arch -file -cf --cartofile --index-argv-by-rank \
            --max-vm-size --report-child-jobs-separately --forward-signals --spawn-timeout --pset --gpu-support | | refused | jlaunch has nothing like it
            S | --ntasks | | refused | it is srun's; use -n
            S | --ntasks-per-node --tasks-per-node | | refused | it is srun's; use -ppn
            S | --ntasks-per-socket | | refused | it is srun's; use -map-by ppr:N:socket
            S | --nodes --nodelist -w --exclude | | refused | it is srun's; use -hosts, or -n with -ppn
            S | --nodefile -F | | refused | it is srun's; use -f
            S | --cpus-per-task | | refused | it is srun's; use --cpus-per-rank
            S | --cpu_bind --hint --threads-per-core | | refused | it is srun's; use -bind-to
            S | --mem-bind | | refused | it is srun's; use -membind
            S | --distribution -m | | refused | it is srun's; use -rr or -map-by
            S | --gpus-per-task --gpu-bind | | refused | it is srun's; use -gpus-per-proc
            S | --label | | refused | it is srun's; use -l
            S | -o --error -e | | refused | it is srun's; use -outfile-pattern and -errfile-pattern
            S | --input -i | | refused | it is srun's; use -stdin
            S | --export | | refused | it is srun's; all variables are passed on, and -genv sets one
            S | --chdir -D | | refused | it is srun's; use -wdir
            S | --time -t | | refused | it is srun's; use --timeout
            S | --multi-prog | | refused | it is srun's; use -configfile
            S | --unbuffered -u --kill-on-bad-exit -K --overlap --overcommit -O | | refused | it is srun's, and jlaunch does so anyway
            S | --exclusive --exact | | refused | it is srun's; --tasks and --keep give each launch slots of its own
            S | --partition -p --account -A --mem --mem-per-cpu --gres --gpus --gpus-per-node --job-name -J | | refused | it is srun's; ask sbatch or salloc for the allocation, and run jlaunch inside

            H | HYDRA_HOST_FILE HYDRA_RMK HYDRA_BOOTSTRAP HYDRA_BOOTSTRAP_EXEC HYDRA_LAUNCHER_EXTRA_ARGS HYDRA_IFACE \
            HYDRA_BINDING HYDRA_MAPPING HYDRA_MEMBIND HYDRA_DEBUG MPIEXEC_TIMEOUT MPICH_PORT_RANGE | | read |
            H I | HYDRA_LAUNCHER HYDRA_LAUNCHER_EXEC MPIEXEC_PORT_RANGE MPIEXEC_PORTRANGE | | read |
            H | MPICH_PORTRANGE MPICH_CH3_PORT_RANGE MPIR_CVAR_PORTRANGE MPIR_CVAR_PORT_RANGE MPIR_CVAR_CH3_PORT_RANGE \
            MPIR_PARAM_PORTRANGE MPIR_PARAM_PORT_RANGE MPIR_PARAM_CH3_PORT_RANGE | | read |
            I | I_MPI_PERHOST I_MPI_HYDRA_HOST_FILE I_MPI_HYDRA_RMK I_MPI_HYDRA_BOOTSTRAP I_MPI_HYDRA_BOOTSTRAP_EXEC \
            I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS I_MPI_HYDRA_IFACE I_MPI_HYDRA_BRANCH_COUNT I_MPI_HYDRA_DEBUG \
            I_MPI_JOB_TIMEOUT I_MPI_JOB_STARTUP_TIMEOUT I_MPI_PORT_RANGE | | read |
            I | I_MPI_PIN I_MPI_PIN_DOMAIN I_MPI_PIN_PROCESSOR_LIST I_MPI_PIN_PROCESSOR_EXCLUDE_LIST I_MPI_PIN_CELL \
            I_MPI_PIN_ORDER I_MPI_PIN_PROCS | | read | See [binding](binding.md)
            H | HYDRA_CONFIG_FILE | | read | Its options are defaults
            H | HYDRA_ENV=all | | as | -genvall
            H | HYDRA_ENV=* | | as | -genvnone
            H | HYDRA_TOPO_DEBUG=on | | as | -report-bindings
            I | HYDRA_PPN | | as | -ppn %
            I | I_MPI_HYDRA_HOSTS_GROUP | | as | -hosts %
            I | I_MPI_MPIEXEC_TIMEOUT | | as | --timeout %
            I | I_MPI_FAULT_CONTINUE=on | | as | -disable-auto-cleanup
            I | I_MPI_JOB_RESPECT_PROCESS_PLACEMENT | | none | `-ppn` always wins over the scheduler's counts
            H I | HYDRA_LAUNCHER_AUTOFORK HYDRA_LAUNCHER_SSH_* HYDRA_BSTRAP_* HYDRA_PROXY_RETRY_COUNT HYDRA_TOPOLIB \
            HYDRA_HOSTNAME_PROPAGATION HYDRA_USE_LOCALHOST HYDRA_NAMESERVER_* I_MPI_HYDRA_BOOTSTRAP_AUTOFORK I_MPI_HYDRA_TOPOLIB \
            I_MPI_HYDRA_PROXY_WAIT I_MPI_HYDRA_UNIQUE_PROXIES I_MPI_HYDRA_LAUNCH_TYPE I_MPI_HYDRA_TREE_LEVEL \
            I_MPI_HYDRA_PMI_* I_MPI_HYDRA_CLEANUP I_MPI_TMPDIR I_MPI_PIN_MODE I_MPI_PIN_RESPECT_HCA \
            I_MPI_PIN_FAKE_AFFINITY_DISABLE | | none | It tunes that launcher's own machinery
            I | I_MPI_PIN_RESPECT_CPUSET | | none | Ranks always stay on the CPUs that the job was given
            H I | HYDRA_USE_DDD HYDRA_USE_STRACE HYDRA_USE_VALGRIND I_MPI_HYDRA_GDB_* I_MPI_GTOOL_ATTACH_ARGS | | none | It is for debugging that launcher, or for an option that is refused
            H I | HYDRA_LAUNCH HYDRA_LAUNCH_END HYDRA_USER_PROVIDED_BINDING I_MPI_HYDRA_UUID I_MPI_INFO_* I_MPI_PIN_INFO* I_MPI_PIN_MAP* I_MPI_PIN_DOM I_MPI_PIN_UNIT \
            I_MPI_PIN_AFFINITY_LIST I_MPI_PIN_DOMAIN_SIZE I_MPI_PROXY_PROC_COUNT I_MPI_OFFLOAD_INFO_* I_MPI_HAS_NUMA_CPU \
            I_MPI_INTERNAL_MEM_POLICY I_MPI_USER_MEM_POLICY I_MPI_RETURN_* | | none | That launcher sets it for its own processes
            I | I_MPI_ROOT I_MPI_DEBUG I_MPI_STATS I_MPI_TUNING_BIN I_MPI_PRINT_PROT I_MPI_SILENT_ABORT I_MPI_ASYNC_PROGRESS* \
            I_MPI_OFFLOAD I_MPI_OFFLOAD_MODE I_MPI_OFFLOAD_EXPLICIT_MODE I_MPI_OFFLOAD_TOPOLIB I_MPI_OFFLOAD_PRINT_TOPOLOGY \
            I_MPI_OFFLOAD_CUDA_LIBRARY I_MPI_OFFLOAD_LEVEL_ZERO_LIBRARY I_MPI_OFFLOAD_ONESIDED_* I_MPI_OFI_* \
            I_MPI_RUNTIME_CHECK_SHM_ENABLED | | none | It reaches the library, which reads it too
            I | I_MPI_OFFLOAD_PIN I_MPI_OFFLOAD_CELL I_MPI_OFFLOAD_CELL_LIST=* I_MPI_OFFLOAD_DEVICES=* \
            I_MPI_OFFLOAD_DEVICE_LIST=* I_MPI_OFFLOAD_DOMAIN I_MPI_OFFLOAD_DOMAIN_SIZE | | refused | use -gpus-per-proc
            I | I_MPI_PIN_GRAIN I_MPI_PIN_SHIFT I_MPI_PIN_OFFSET I_MPI_PIN_DISABLE_NUMA_AWARE_BUNCH | | refused | use I_MPI_PIN_PROCESSOR_LIST
            I | I_MPI_HBW_POLICY I_MPI_HBM_POLICY I_MPI_BIND_NUMA=* I_MPI_BIND_ORDER I_MPI_BIND_WIN_ALLOCATE | | refused | use -membind
            I | I_MPI_GTOOL I_MPI_JOB_TRACE_LIBS I_MPI_JOB_CHECK_LIBS | | refused | run the tool as the program
            I | I_MPI_HYDRA_NAMESERVER | | refused | start all the programs with one jlaunch, or use --keep
            I | I_MPI_JOB_TIMEOUT_SIGNAL=9,15 MPIEXEC_TIMEOUT_SIGNAL=9,15 I_MPI_JOB_ABORT_SIGNAL=9,15 | | none | Ranks get SIGTERM, and then SIGKILL
            I | I_MPI_JOB_TIMEOUT_SIGNAL MPIEXEC_TIMEOUT_SIGNAL I_MPI_JOB_ABORT_SIGNAL | | refused | ranks get SIGTERM, and SIGKILL after --grace
            I | I_MPI_FAULT_NODE_CONTINUE | | refused | a lost node ends the job

            4 5 | plm=rsh*,^slurm*,^tm* | | as | -launcher login
            5 | plm=ssh* | | as | -launcher login
            4 5 | plm=slurm,tm | | as | -launcher %
            4 5 | plm_rsh_disable_qrsh=on plm_rsh_force_rsh=on | | as | -launcher ssh
            4 5 | plm_rsh_agent orte_rsh_agent pls_rsh_agent | | as | --rsh-agent %
            4 5 | plm_rsh_args | | as | --rsh-agent-args %
            4 5 | plm_slurm_args | | read | More arguments for `srun`
            4 5 | plm_rsh_no_tree_spawn=on routed=direct | | as | --fan-out 0
            4 5 | ras=^slurm*,^gridengine*,^tm*,^pbs* | | as | -rmk user
            4 5 | orte_default_hostfile | | as | -f %
            4 5 | orte_default_dash_host | | as | -hosts %
            4 5 | orte_rankfile rmaps_rank_file_path | | as | --rankfile %
            4 5 | rmaps=seq | | as | -map-by seq
            4 5 | rmaps_base_mapping_policy rmaps_base_schedule_policy rmaps_default_mapping_policy mapby map_by | | as | -map-by %
            4 5 | rmaps_base_ranking_policy rmaps_default_ranking_policy rankby rank_by | | as | --rank-by %
            4 5 | hwloc_base_binding_policy hwloc_default_binding_policy bindto bind_to | | as | -bind-to %
            4 5 | hwloc_base_bind_to_core=on | | as | -bind-to core
            4 5 | hwloc_base_bind_to_socket=on | | as | -bind-to socket
            4 5 | hwloc_base_cpu_list hwloc_base_cpu_set hwloc_base_slot_list hwloc_default_cpu_list | | as | --cpu-list %
            4 5 | hwloc_base_use_hwthreads_as_cpus=on | | as | --use-hwthread-cpus
            4 | rmaps_base_cpus_per_proc=on rmaps_base_cpus_per_rank=on | | as | --cpus-per-rank %
            4 | hwloc_base_report_bindings=on | | as | -report-bindings
            4 5 | hwloc_base_mem_alloc_policy=local_only hwloc_default_mem_alloc_policy=local_only | | as | -membind firsttouch
            4 | rmaps_base_oversubscribe=on | | as | --oversubscribe
            4 | rmaps_base_no_oversubscribe=on | | as | --nooversubscribe
            4 | rmaps_base_no_schedule_local=on | | as | -nolocal
            4 | rmaps_base_bynode=on | | as | -map-by node
            4 | rmaps_base_byslot=on | | as | -map-by slot
            4 | rmaps_base_bycore=on | | as | -map-by core
            4 | rmaps_base_pernode=on rmaps_ppr_pernode=on | | as | -ppn 1
            4 | rmaps_base_n_pernode=on rmaps_ppr_n_pernode=on | | as | -ppn %
            4 | rmaps_base_n_persocket=on rmaps_ppr_n_persocket=on | | as | -map-by ppr:%:socket
            4 | rmaps_base_pattern rmaps_ppr_pattern | | as | -map-by ppr:%
            4 | rmaps_base_display_*=on orte_display_*=on ras_base_display_*=on | | as | -print-rank-map
            5 | display | | as | --display %
            5 | rtos runtime_options | | as | --runtime-options %
            4 | orte_tag_output=on | | as | --tag-output
            4 | orte_timestamp_output=on | | as | -prepend-timestamp
            4 | iof_base_redirect_app_stderr_to_stdout=on | | as | --merge-stderr-to-stdout
            4 5 | orte_enable_recovery=on state_base_recoverable=on | | as | -disable-auto-cleanup
            4 5 | orte_abort_on_non_zero_status=off state_base_error_non_zero_exit=off | | as | --ignore-exit-codes
            4 5 | orte_allowed_exit_without_sync | | refused | a rank must call MPI_Finalize, unless --ignore-exit-codes is given
            4 | odls_base_sigkill_timeout | | as | --grace %
            4 | orte_startup_timeout=on | | as | --start-timeout %
            4 | oob_tcp_dynamic_ipv4_ports oob_tcp_static_ipv4_ports | | as | --port-range %
            4 5 | mca_base_env_list mca_base_env_list_delimiter | | read | As `-x` for each item
            4 5 | orte_fork_agent odls_base_exec_agent | | refused | put the wrapper before the program
            4 5 | orte_set_default_slots=cores | | none | It is what jlaunch does anyway
            4 5 | orte_set_default_slots* ras_base_multiplier | | refused | give the hosts their slots
            4 5 | hwloc_base_topo_file hwloc_base_use_topo_file hwloc_use_topo_file rmaps_base_topology ras=simulator | | refused | each node's own hardware counts
            4 5 | rmaps=mindist,resilient rmaps_dist_device rmaps_resilient_fault_grp_file rmaps_rank_file_physical \
            orte_daemon_cores=* | | refused | use -map-by and -bind-to
            4 5 | orte_max_restarts state_base_max_restarts state_base_autorestart state_base_continuous | | refused | ranks are not restarted; --tasks has --retries
            4 5 | orte_server pmix_server_uri orte_report_events | | refused | start all the programs with one jlaunch, or use --keep
            4 5 | orte_xml_output orte_xml_file | | refused | use --tag-output, or --explain=json
            4 5 | orte_xterm=* orte_output_debugger_proctable | | refused | run the tool as the program
            4 5 | orte_do_not_launch | | refused | use --explain
            4 5 | orte_set_max_sys_limits opal_set_max_sys_limits | | refused | ranks have your limits, so raise them with ulimit
            4 5 | orte_allocation_required orte_max_vm_size orte_report_child_jobs_separately | | refused | jlaunch has nothing like it
            4 5 | oob oob_* orte_if_* orte_net_* | | none | Proxies try each of the launcher's addresses; `-iface` chooses one
            4 5 | ess_base_forward_signals ess_hnp_forward_signals orte_signal odls_base_signal_direct_children_only | | none | jlaunch passes on [these signals](failures.md#signals), to a rank's whole process group
            4 5 | orte_* plm_* ras_* rmaps_* hwloc hwloc_* errmgr* ess* filem* grpcomm* iof* odls* regx* rml* routed routed_* rtc* schizo* \
            state* | | none | The rest tune or trace that launcher's own machinery. The library still gets them

            H | ~/.mpiexec.hydra.conf PREFIX/etc/mpiexec.hydra.conf | | read | As `mpiexec` or `mpirun`
            4 5 | ~/.openmpi/mca-params.conf PREFIX/etc/openmpi-mca-params.conf PREFIX/etc/openmpi-default-hostfile | | read | As `mpiexec` or `mpirun`
            5 | ~/.prte/mca-params.conf PREFIX/etc/prte-mca-params.conf PREFIX/etc/prte-default-hostfile | | read | As `mpiexec` or `mpirun`
            5 | PREFIX/etc/prte.conf | | none | It sets up a persistent virtual machine, which `mpirun` does not use
            """;

    private PeerTable() {}
}
