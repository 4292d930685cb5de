# Quick calls to a cluster's workers. parallel::clusterCall() would wait for ever on a worker that
# is gone without a word, and on an error or Ctrl-C it leaves replies unread, which the cluster's
# next user then takes for their own.

# Evaluates `calls`, recycled, on some workers at once. A reply is the call's value or an error, and
# the attribute `lost` lists the workers that gave none.
visit <- function(cluster, calls, which = TRUE) {
  which <- seq_along(cluster)[which]
  # A call to mirai for which no worker is left would wait for one to connect.
  connected <- if (inherits(cluster, "miraiCluster")) mirai::status(cluster)$connections else Inf
  away <- which[seq_along(which) > connected]
  seconds <- patience()
  attempt <- function(code) tryCatch(code, error = identity, warning = identity)
  suspendInterrupts({
    sent <- Map(
      function(worker, call) {
        attempt(
          if (worker %in% away) {
            stop("it is not connected")
          } else {
            send(cluster[[worker]], call, seconds)
          }
        )
      },
      which,
      calls
    )
    replies <- Map(
      function(worker, sent) {
        if (is_failure(sent)) sent else attempt(receive(cluster[[worker]], seconds))
      },
      which,
      sent
    )
  })
  structure(replies, lost = which[vapply(replies, is_failure, NA)])
}

is_failure <- function(reply) inherits(reply, "condition")

send <- function(node, call, seconds) {
  call <- bquote(tryCatch(list(value = .(call)), error = function(e) list(error = e$message)))
  message <- list(fun = eval, args = list(call, baseenv()), return = TRUE)
  with_timeout(node, seconds, parallel::sendData(node, list(type = "EXEC", data = message)))
  NULL
}

receive <- function(node, seconds) {
  deadline <- Sys.time() + seconds
  while (inherits(node, "miraiNode") && mirai::unresolved(node$mirai)) {
    if (Sys.time() > deadline) {
      stop("it does not answer")
    }
    Sys.sleep(0.001)
  }
  reply <- with_timeout(node, seconds, parallel::recvData(node))$value
  if (!is.list(reply)) {
    stop("its connection was broken")
  }
  reply
}

patience <- function() {
  check_count(getOption("ergmrs.cluster_timeout", 60), min = 1, name = "ergmrs.cluster_timeout")
}

with_timeout <- function(node, seconds, code) {
  if (inherits(node[["con"]], "sockconn")) {
    usual <- socketTimeout(node$con, seconds)
    on.exit(socketTimeout(node$con, usual))
  }
  code
}

# The values of what visit() gave.
check_replies <- function(replies) {
  for (reply in replies) {
    if (is_failure(reply)) {
      refuse_lost(conditionMessage(reply))
    }
    if (!is.null(reply$error)) {
      refuse(
        "cluster",
        c("A worker of the cluster failed (", reply$error, "). Check that it has this build of "),
        "ergmrs and enough memory, or leave `parallel` out."
      )
    }
  }
  lapply(replies, .subset2, "value")
}

refuse_lost <- function(cause) {
  refuse(
    "cluster",
    c("A worker of the cluster was lost (", cause, "). It may have been stopped, or have run out "),
    "of memory. Make a new cluster, or leave `parallel` out: the result is the same."
  )
}
