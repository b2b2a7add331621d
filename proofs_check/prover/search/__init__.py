"""Finding certificates. Nothing here is trusted: the checker alone concludes."""

from proofs_check.prover.search.strategy import SearchResult, search

__all__ = ["SearchResult", "search"]
