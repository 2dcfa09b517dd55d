"""A worker process. It takes jobs on stdin and answers on stdout, a line of JSON each."""

import _thread
import faulthandler
import json
import os
import sys
import time
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any

from clankie.batch.attempt import attempt
from clankie.batch.jobs import Job

_SECONDS_TO_WIND_UP = 2


def main() -> None:
    # A mind may print, or ask for input, without getting between us and the batch.
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable()
    inbox: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        for line in requests:
            inbox.put(json.loads(line))
        # The batch has ended, or was killed. A run under way gets a moment for its summary.
        inbox.put(None)
        _thread.interrupt_main()
        time.sleep(_SECONDS_TO_WIND_UP)
        os._exit(1)

    def charge(dollars: float | None) -> bool:
        print(json.dumps({"dollars": dollars}), file=answers, flush=True)
        return bool(inbox.get())

    status = 1
    try:
        Thread(target=listen, daemon=True).start()
        while order := inbox.get():
            sys.path += [place for place in order["path"] if place not in sys.path]
            job, folder = Job(**order["job"]), Path(order["folder"])
            ending = attempt(job, folder, order["timeout"], charge, job.files.__getitem__)
            print(json.dumps(ending), file=answers, flush=True)
    except SystemExit as request:
        status = request.code if isinstance(request.code, int) else 1
    finally:
        # Threads that a mind left behind must not keep the process alive.
        os._exit(status)


if __name__ == "__main__":
    main()
