"""A batch whose Dask scheduler dies."""

import os
import signal
import subprocess
import sys

from batches import batch, make_project, serial, started, stored


def test_a_lost_scheduler_is_one_line_of_error_and_loses_no_row(tmp_path, tmp_path_factory):
    from distributed import Client

    project, elsewhere = make_project(tmp_path), tmp_path_factory.mktemp("cluster")
    shared = ["--scheduler-file", elsewhere / "s.json", "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
    members = [["dask_scheduler", "--port", "0"], ["dask_worker", "--no-nanny", "--nthreads", "1"]]
    cluster = [
        subprocess.Popen(
            [sys.executable, "-m", f"distributed.cli.{module}", *options, "--no-dashboard", *shared],
            cwd=elsewhere,
            env=os.environ | {"HOLD": str(elsewhere / "hold")},
            stderr=subprocess.DEVNULL,
        )
        for module, *options in members
    ]
    try:
        with Client(scheduler_file=str(elsewhere / "s.json"), timeout=60) as client:
            process = started(project, elsewhere / "hold", "--scheduler", client.scheduler.address)
        cluster[0].send_signal(signal.SIGKILL)
        stderr = process.communicate(timeout=150)[1].decode()
    finally:
        for member in cluster:
            member.kill()
            member.wait()
    said = [line for line in stderr.splitlines() if not line.startswith("progress:")]
    assert (process.returncode, len(said), "the scheduler is gone" in said[0]) == (2, 1, True), stderr
    assert batch(project, "--jobs", "1").returncode == 0
    assert stored(project) == serial(project)
