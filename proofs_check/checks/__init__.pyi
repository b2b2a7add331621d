from .cases import computed as computed
from .cases import exact as exact
from .cases import misstatement as misstatement
from .cases import rule_fails as rule_fails
from .cases import rule_holds as rule_holds
from .grids import on_grid as on_grid
from .proofs import cited as cited
from .proofs import proved as proved
