# TrueScale (PSM) jobs run by hand, but under Grid Engine they die with
#   Driver initialization failure on /dev/ipath (err=23)
#
# jlaunch needs no site file for this: it raises locked memory as far as it may, sets the job key and
# shares out the contexts. If the hard limit is too small, it names the nodes and runs all of them on TCP.
# The cure is the administrator's:  qconf -mconf,  execd_params H_MEMORYLOCKED=infinity
version: 1

# Never fall back to the adapters' slow verbs mode. To refuse TCP as well, run jlaunch --fabric psm.
fabrics: [psm, tcp]
