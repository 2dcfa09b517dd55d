"""Structured logs. Everything goes to the standard `clankie` logger, for a program to route."""

import functools
import logging
import os

from clankie._support.files import expanded
from clankie.errors import ClankieError


@functools.cache
def start() -> None:
    """If `CLANKIE_LOG` names a file, or `-` for stderr, write each line there as JSON."""
    if not (target := os.environ.get("CLANKIE_LOG")):
        return
    import structlog

    try:
        handler = (
            logging.StreamHandler()
            if target == "-"
            else logging.FileHandler(expanded(target), encoding="utf-8")
        )
    except OSError as error:
        raise ClankieError(f"cannot write CLANKIE_LOG {target!r}: {error.strerror}") from None
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=structlog.processors.JSONRenderer(),
            foreign_pre_chain=[
                structlog.processors.TimeStamper("iso"),
                structlog.stdlib.add_log_level,
                structlog.stdlib.add_logger_name,
                structlog.stdlib.ExtraAdder(),
                structlog.processors.format_exc_info,
            ],
        )
    )
    logger = logging.getLogger("clankie")
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    if target != "-" and logging.lastResort and not logging.getLogger().handlers:
        logger.addHandler(logging.lastResort)
