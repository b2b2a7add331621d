"""LaTeX as MathML, spaced as in a book."""

import re
from functools import cache
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

from theory import InputError

_OPENING = "|".join(["<mo[^>]*>&#x00028;", "<mo[^>]*>&#x0005B;", '<mrow><mrow><mo[^>]*form="prefix"'])
_BEFORE_A_SIGN = "28|2C|3C|3D|3E|5B|2192|2264|2265"
"""After ( , < = > [ → ≤ or ≥, a plus or a minus is a sign."""

_SPACING_FIXES = {
    ' xmlns="http://www.w3.org/1998/Math/MathML"': "",
    r"<mo[^>]*>(&#x0007C;|&#x0002F;|&#x02016;)": r'<mo stretchy="false" lspace="0" rspace="0">\1',
    rf"(&#x0*(?:{_BEFORE_A_SIGN});</mo><mo)(?=>&#x0(?:2212|002B);)": r'\1 form="prefix"',
    "<mo>&#x0221E;</mo>": '<mi mathvariant="normal">&#x0221E;</mi>',
    r"</mn><mrow><mo>&#x0002C;</mo></mrow><mn>": ",",
    "<mo>(max|min|sup|inf)</mo>": r"<mi>\1</mi>",
    rf"<mi>(?=(?:ln|log|exp|sup|max|min)</mi>(?!{_OPENING}))": '<mi class="named spaced">',
    "<mi>(?=(?:ln|log|exp)</mi>)": '<mi class="named">',
}
"""Replacements in latex2mathml's output that bring its spacing closer to TeX's."""


@cache
def mathml(latex: str, display: bool = False) -> str:
    """LaTeX as MathML. A link is refused. So is an unknown command, which would stay in the output."""
    try:
        tree = convert_to_element(latex, display="block" if display else "inline")
    except Exception as error:  # Its errors share no other base.
        raise InputError(f"cannot typeset {latex}") from error
    for text in tree.iter("mtext"):
        text.text = re.sub(r"\\([&$%#_])", r"\1", text.text or "")
    # The converter writes symbols as character references. All other text stays escaped.
    markup = re.sub(r"&amp;(?=#x[0-9A-Fa-f]+;)", "&", tostring(tree, encoding="unicode"))
    if "\\" in markup or any("href" in element.attrib for element in tree.iter()):
        raise InputError(f"cannot typeset {latex}")
    return respaced(markup)


def respaced(markup: str) -> str:
    """HTML with latex2mathml's formulas in it, spaced more nearly as TeX would."""
    for pattern, replacement in _SPACING_FIXES.items():
        markup = re.sub(pattern, replacement, markup)
    return markup
