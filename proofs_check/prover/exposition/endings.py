"""The steps that need no further proof: an evident sign, an identity, or a certificate that is summed up."""

from dataclasses import replace

from proofs_check.prover.checker import (
    FALSE,
    RELATIONS,
    ZERO,
    Boxes,
    Checked,
    Cones,
    Evident,
    Expr,
    Goal,
    InfiniteDivergence,
    MatrixIdentity,
    add,
    context,
    mul,
    variable,
)
from proofs_check.prover.checker.context import conjuncts
from proofs_check.prover.exposition.document import Chain, Piece
from proofs_check.prover.exposition.forms import are_equal, equal_forms, is_long, length
from proofs_check.prover.exposition.phrases import SIGN_WORDS, conditions, described
from proofs_check.prover.exposition.tidying import tidy
from proofs_check.prover.language.printing import FLIPPED, to_text

MAX_SUBJECT_LENGTH = 60
"""A longer gap is called "the difference of the two sides"."""

CLEARLY = "clearly "
"""This opens the clause for a comparison whose form shows its sign as it stands."""


def ending(step: Checked, name: Expr | None = None) -> list[Piece]:
    """A clause that shows the step's conclusion. ``name`` stands for the side that is compared with 0."""
    rule = step.rule
    if isinstance(rule, Evident):
        return _evident(step, name)
    if isinstance(rule, Boxes):
        ranges = [bound for x, low, high in rule.box for bound in (low <= variable(x), variable(x) <= high)]
        return ["interval arithmetic shows this", *([" for ", *conditions(ranges)] if ranges else [])]
    if isinstance(rule, Cones):
        if rule.cut is None:
            return ["when it is multiplied out, no coefficient is negative"]
        default = "by splitting the variables' range into cones, on which no coefficient is negative"
        return [step.note.replace(":", ",", 1) or default]
    if isinstance(rule, InfiniteDivergence):
        return ["the divergence is infinite"]
    if isinstance(rule, MatrixIdentity):
        return ["the two sides agree when they are multiplied out"]
    return [f"this holds {step.note or 'as it stands'}"]


def by_logic(step: Checked, given: Goal) -> list[Piece]:
    """Why an evident claim holds, if it is ``given`` or is joined by "and" or "or". Otherwise nothing."""
    claim = step.goal.conclusion
    known = context(step.goal)
    if not isinstance(step.rule, Evident) or known.is_absurd:
        return []

    def reason(part: Expr) -> list[Piece]:
        inner = replace(step, goal=step.goal.showing(part))
        if part in step.goal.hypotheses or part in conjuncts(given.hypotheses):
            return [described(part), " is given"]
        clause = by_logic(inner, given) or ending(inner)
        if part.op not in RELATIONS or clause[0] == CLEARLY:
            return clause
        return [described(part), ", as ", *clause]

    if claim in conjuncts(given.hypotheses):
        return ["this is given"]
    if claim.op == "and":
        first, *others = map(reason, claim.args)
        return ["each part holds: ", *first, *(piece for other in others for piece in ("; ", *other))]
    if claim.op != "or":
        return []
    if true := next(filter(known.holds, claim.args), None):
        return ["one alternative is enough: ", *reason(true)]
    if claim in step.goal.hypotheses:
        return []
    return ["the alternatives cover every sign that ", _without_minus(claim.args[0].gap), " can have"]


def _without_minus(expr: Expr) -> Expr:
    return min(tidy(expr), tidy(-expr), key=length)


def _evident(step: Checked, name: Expr | None) -> list[Piece]:
    assert isinstance(step.rule, Evident)
    goal, claim = step.goal, step.goal.conclusion
    if claim is FALSE or context(goal).is_absurd:
        return _contradiction(step)
    if claim.op not in RELATIONS or (claim in goal.hypotheses and not name):
        return ["the claim holds"]
    if are_equal(claim.gap, ZERO, goal) and not (step.rule.form and claim.op == "=="):
        return [Chain((name, ZERO), ("==",))] if name else ["the two sides are equal"]
    if claim.op == "==":
        return ["this follows from the conditions by algebra"]
    form = with_evident_sign(step)
    is_flipped = claim.args[1] is ZERO
    relation = claim.op if is_flipped else FLIPPED[claim.op]
    form = tidy(-form) if is_flipped else form
    subject = name or tidy(claim.args[0] if is_flipped else claim.gap)
    reason = f", {step.note}" if step.note.startswith(("as ", "by AM", "by comple")) else ""
    if is_long(form):
        return [f"the difference of the two sides is {SIGN_WORDS[claim.op]}{reason or ', term by term'}"]
    if to_text(subject) == to_text(form) or (not name and subject is tidy(form) and not step.rule.form):
        return [CLEARLY, Chain((form, ZERO), (relation,))]
    if length(subject) > MAX_SUBJECT_LENGTH:
        words = "the left side is " if ZERO in claim.args else "the difference of the two sides is "
        return [words, Chain((form, ZERO), (relation,)), reason]
    return [Chain((subject, form, ZERO), ("==", relation)), reason]


def with_evident_sign(step: Checked) -> Expr:
    """The gap, in the shortest form that shows its sign. The certificate's own terms are kept apart."""
    assert isinstance(step.rule, Evident)
    given, known = step.rule.form, context(step.goal)
    if given is not None and given.op == "add":
        terms = [each for each in map(tidy, given.args) if each is not ZERO]
        return add(*(mul(1, each) if each.op == "add" and len(terms) > 1 else each for each in terms))
    forms = equal_forms(given or step.goal.conclusion.gap, step.goal)
    telling = [form for form in forms if known.signs(form) <= RELATIONS[step.goal.conclusion.op]]
    return min(
        telling[1:] + telling[:1],
        key=lambda form: length(form) - 4 * (form.op == "mul"),
        default=forms[0] if given else forms[-1],
    )


def _contradiction(step: Checked) -> list[Piece]:
    """With the hypotheses that the certificate adds up."""
    assert isinstance(step.rule, Evident)
    form = step.rule.form
    terms = {part for each in (form.args if form and form.op == "add" else ()) for part in (each, *each.args)}
    used = [each for each in conjuncts(step.goal.hypotheses) if each.op in RELATIONS and each.gap in terms]
    if len(used) < 2:
        return ["this is impossible under the conditions"]
    return ["it is impossible that ", *conditions(map(tidy, used))]
