"""What counts against a page's time, with a real process that has to queue for a core."""

import asyncio
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from htmleval.browser import clock as clocks
from htmleval.browser.clock import Clock
from htmleval.errors import CheckError


def test_a_stall_of_the_grader_is_not_the_pages_time():
    async def scenario():
        clock = Clock()
        clock.start()
        deadline = clock.deadline(0.3)
        time.sleep(0.4)  # as if the whole process had been suspended
        assert not deadline.has_passed()
        with pytest.raises(TimeoutError):
            await clock.within(0.3, asyncio.sleep(60))
        assert deadline.has_passed()

    asyncio.run(scenario())


@pytest.mark.skipif(not Path("/proc/self/schedstat").exists(), reason="only Linux tells how long a process has queued")
def test_a_starved_browser_gives_an_error_and_no_passed_deadline(monkeypatch):
    monkeypatch.setattr(clocks, "_GRACE_SECONDS", 0)
    hog, starved = (subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2))

    async def scenario():
        clock = Clock([starved.pid])
        clock.start()
        await clock.within(0.2, asyncio.sleep(60))

    try:
        for process in (hog, starved):
            os.sched_setaffinity(process.pid, [min(os.sched_getaffinity(0))])
        os.setpriority(os.PRIO_PROCESS, starved.pid, 19)
        with pytest.raises(CheckError, match="too busy"):
            asyncio.run(scenario())
    finally:
        for process in (hog, starved):
            process.kill()
            process.wait()
