# Otherwise callr takes the signal by which R learns that a forked worker has ended.
withr::local_envvar(PROCESSX_NOTIFY_OLD_SIGCHLD = "true", .local_envir = teardown_env())
