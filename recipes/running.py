"""What the command of each recipe that trains a model has in common."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from gardenpath.cli.main import EXIT_INTERRUPTED
from gardenpath.errors import GardenpathError


@contextmanager
def as_command() -> Iterator[None]:
    """Log with the time of day, and end without a traceback on bad input or Ctrl-C."""
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("gardenpath").setLevel(logging.INFO)
    try:
        yield
    except (GardenpathError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
