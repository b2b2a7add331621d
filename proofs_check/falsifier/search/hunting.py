"""The search for a counterexample: climbs on all cores, until one hits a point that is confirmed."""

from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import islice

import numpy as np

from proofs_check.falsifier.search.climbing import Climb
from proofs_check.falsifier.search.deadline import SearchBudget
from proofs_check.falsifier.search.following_up import FollowUp, Refutation
from proofs_check.falsifier.search.planning import Planner
from proofs_check.falsifier.search.record import SearchRecord
from proofs_check.falsifier.statement import Conjecture
from proofs_check.prover.checker import Budget
from theory.support import progress
from theory.support.cores import usable_cores

CLIMBS_WITH_TIES = 4
"""A tie in floats may be a violation. So many climbs have their ties checked; for a strict claim, all do."""


class Hunt:
    """Each climb has its own random stream, and their results are read in order.

    So the seed decides the result, whatever the number of cores, unless the budget runs out.
    """

    def __init__(self, conjecture: Conjecture, seed: int, seconds: float) -> None:
        self.conjecture = conjecture.restated
        self.record = SearchRecord()
        for quantity in conjecture.quantities.values():
            quantity.warm_up()
        self.budget = SearchBudget(seconds, on_the_clock=conjecture.runs_users_code)
        self._seed = seed
        self._planner = Planner(self.conjecture)
        self._climbs_read = 0

    def run(self, until: int) -> Refutation | None:
        """Go on until a counterexample is confirmed, so many climbs have been made, or time is up."""
        with closing(self._records(range(self._climbs_read, until))) as records:
            for record in records:
                self._climbs_read += 1
                self.record.merge(record)
                progress.report("Searching", min(1 - self.budget.left / self.budget.seconds, 0.99))
                if refutation := self._followed_up(record):
                    return refutation
        return None

    def _followed_up(self, record: SearchRecord) -> Refutation | None:
        rng = np.random.default_rng([self._seed, self._climbs_read, 1])
        follow_up = FollowUp(self.conjecture, self._planner, self.record, rng, self.budget)
        if record.hits:
            return follow_up.of_hits(record.hits)
        if record.ties and (self._climbs_read <= CLIMBS_WITH_TIES or self.conjecture.claim.op == "<"):
            return follow_up.of_ties(record.ties)
        return None

    def _records(self, numbers: range) -> Generator[SearchRecord, None, None]:
        """NumPy releases the interpreter's lock in its loops, so threads can share the work."""
        in_time = (number for number in numbers if number == 0 or self.budget.left > 0)
        cores = usable_cores()
        if cores == 1 or self.conjecture.runs_users_code:
            yield from (self._climb(number, self.budget) for number in in_time)
            return
        budget = self.budget.fresh(self.budget.left)
        running: deque[Future[SearchRecord]] = deque()
        with ThreadPoolExecutor(cores) as threads:
            try:
                while True:
                    for number in islice(in_time, cores + 1 - len(running)):
                        running.append(threads.submit(self._climb, number, budget))
                    if not running:
                        return
                    yield running.popleft().result()
            finally:
                budget.spend_all()

    def _climb(self, number: int, budget: Budget) -> SearchRecord:
        rng = np.random.default_rng([self._seed, number])
        return Climb(self.conjecture, self._planner.plan(number, rng), rng, budget).run()
