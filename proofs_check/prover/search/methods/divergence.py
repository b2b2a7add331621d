"""Using a hypothesis about kl only through Pinsker's inequality or its refinement, which are algebraic."""

from collections.abc import Iterator

from proofs_check.prover.checker import Certificate, Goal, node, variable
from proofs_check.prover.search.building import use
from proofs_check.prover.search.methods.substitution import generalized
from proofs_check.prover.search.sketches import HOLE, StandardLemma, from_general
from proofs_check.prover.search.state import ProofState

p, q = map(variable, "pq")

_INSIDE = (p >= 0, p <= 1, q > 0, q < 1)
_KL = node("kl", p, q)

LOWER_BOUNDS = [
    StandardLemma("Pinsker's inequality", Goal(_INSIDE, 2 * (p - q) ** 2 <= _KL), HOLE),
    StandardLemma(
        "the refined Pinsker inequality", Goal(_INSIDE, (p - q) ** 2 / (2 * node("max", p, q)) <= _KL), HOLE
    ),
]


def pinsker(state: ProofState) -> Iterator[Certificate]:
    parts = (part for hypothesis in state.goal.hypotheses for part in hypothesis.parts())
    for part in dict.fromkeys(part for part in parts if part.op == "kl"):
        values = dict(zip("pq", part.args, strict=True))
        divergence = state.fresh("DK")
        for lemma in LOWER_BOUNDS:
            general = generalized(state.goal.given(lemma.goal.conclusion.at(values)), part, divergence)
            if state.samples.is_plausible(general):
                yield use(
                    lemma,
                    values,
                    from_general("what follows from that bound", general, {divergence.name: part}),
                )
                break
