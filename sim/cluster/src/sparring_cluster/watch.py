"""Waits for shards, and notices when the scheduler or every worker has gone."""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from distributed import Client, KilledWorker, as_completed

from .command import MACHINE_FAULT, SparringError

_POLL_SECONDS = 0.02
_SECONDS_BETWEEN_CHECKS = 1.0
# A scheduler that is only busy answers well within this.
PATIENCE_SECONDS = 120.0


class Watch:
    """Turns whatever Dask raises into a `SparringError`, and says when there are no workers."""

    def __init__(self, client: Client, warn: Callable[[str], None]) -> None:
        self._client = client
        self._warn = warn
        # A client forgets its scheduler when it closes.
        self._scheduler = f"the scheduler at {client.scheduler.address}" if client.scheduler else "the scheduler"
        self._had_threads = True

    def is_connected(self) -> bool:
        stream = self._client.scheduler_comm
        return self._client.status == "running" and stream is not None and not stream.closed()

    @contextmanager
    def asking(self) -> Iterator[None]:
        """For every call that needs the scheduler."""
        if not self.is_connected():
            raise self._lost()
        try:
            yield
        except SparringError:
            raise
        except KilledWorker as error:
            raise SparringError(str(error), MACHINE_FAULT) from error
        except (Exception, asyncio.CancelledError) as error:
            if not self.is_connected() or isinstance(error, OSError):
                raise self._lost() from error
            if isinstance(error, (CancelledError, asyncio.CancelledError)):
                message = f"{self._scheduler} cancelled the shards, as it does when it restarts. Run the command again"
            else:
                message = (
                    f"the cluster could not play a shard: {type(error).__name__}: {error}\n"
                    "Install the same versions of Python, Dask and sparring-cluster on the scheduler and every worker"
                )
            raise SparringError(message, MACHINE_FAULT) from error

    def threads(self) -> int:
        """Counts the workers' threads, and warns each time that they fall to none."""
        with self.asking():
            threads: int = sum(self._client.nthreads(callback_timeout=PATIENCE_SECONDS).values())
        if self._had_threads and not threads:
            self._warn(
                f"{self._scheduler} has no workers. Waiting for one: start it with `dask worker`, or press Ctrl-C"
            )
        self._had_threads = threads > 0
        return threads

    def results(self, pending: as_completed) -> Iterator[bytes]:
        """Gives each result as it comes. Dask's own wait never ends if the scheduler shuts down."""
        checked = time.monotonic()
        while not pending.is_empty():
            if pending.has_ready():
                future = next(pending)
                with self.asking():
                    result = future.result()
                    future.release()
                yield result
            elif time.monotonic() - checked < _SECONDS_BETWEEN_CHECKS:
                time.sleep(_POLL_SECONDS)
            else:
                self.threads()
                checked = time.monotonic()

    def _lost(self) -> SparringError:
        return SparringError(
            f"lost {self._scheduler}, so nothing was merged. Start it again, then run the command again", MACHINE_FAULT
        )
