"""Finding the chain of inequalities that leads from one side of a goal to the other."""

from typing import NamedTuple

from proofs_check.prover.checker import ZERO, Checked, Expr, Have, Use
from proofs_check.prover.exposition.forms import are_equal, is_long, shortest
from proofs_check.prover.exposition.outline import added, is_standard
from proofs_check.prover.exposition.tidying import tidy


class ChainStep(NamedTuple):
    start: Expr
    relation: str
    end: Expr
    step: Checked | None
    """That proves it. An equation that holds by algebra has none."""


def chain_of(steps: list[Checked], last: Checked) -> list[ChainStep]:
    """From the smaller side up, or from the gap down to 0. Standard facts may come before the links."""
    claim = last.goal.conclusion
    links = [step for step in steps if isinstance(step.rule, Have)]
    facts = steps[: len(steps) - len(links)]
    if len(steps) < 2 or not all(isinstance(step.rule, Use) and is_standard(step) for step in facts):
        return []
    if not links or not all(formula.op in ("<=", "<") for formula in (claim, *map(added, links))):
        return []
    chain = _walked(claim.args[0], claim.args[1], links, last, 1) or _walked(claim.gap, ZERO, links, last, -1)
    return [] if any(is_long(link.start) or is_long(link.end) for link in chain) else chain


def _walked(start: Expr, end: Expr, steps: list[Checked], last: Checked, direction: int) -> list[ChainStep]:
    chain: list[ChainStep] = []
    here = tidy(start)
    waiting = list(steps)
    while waiting:
        step = next((x for x in waiting if are_equal(added(x).args[::direction][0], here, last.goal)), None)
        if step is None:
            return []
        waiting.remove(step)
        relation = added(step).op if direction > 0 else added(step).op.replace("<", ">")
        there = shortest(added(step).args[::direction][1], step.goal)
        if not are_equal(here, there, step.goal):
            chain.append(ChainStep(here, relation, there, step))
            here = there
    if not chain or not are_equal(here, end, last.goal):
        return []
    return chain if here is tidy(end) else [*chain, ChainStep(here, "==", tidy(end), None)]
