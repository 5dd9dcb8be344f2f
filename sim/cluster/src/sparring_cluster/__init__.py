"""Plays the shards of a sparring sweep or run on a Dask cluster, and merges them."""

from .command import SparringError
from .driver import Job, local_cluster

__all__ = ["Job", "SparringError", "local_cluster"]
