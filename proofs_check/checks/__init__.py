"""The checks from which claims are built. Each gives evidence, which a claim yields."""

from proofs_check.checks.cases import computed, exact, misstatement, rule_fails, rule_holds
from proofs_check.checks.grids import on_grid
from proofs_check.checks.proofs import cited, proved

__all__ = ["cited", "computed", "exact", "misstatement", "on_grid", "proved", "rule_fails", "rule_holds"]
