"""TeX as MathML, in the subset that every browser draws. The result is still to be sanitized."""

import html
import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

# For each command, its number of arguments and its body.
Macros = Mapping[str, tuple[int, str]]

LONGEST, MOST_EXPANSIONS = 3000, 200
GROUP = r"\{(?:\\.|[^{}\\]|" * 5 + r"\{\}" + r")*+\}" * 5
DEFINITION = re.compile(
    r"\\(?P<kind>(?:re)?newcommand|providecommand|def|DeclareMathOperator)\*?\s*\{?(?P<name>\\[A-Za-z]+)\}?"
    rf"\s*(?:\[(?P<count>\d)\]|(?P<marks>(?:#\d)*))\s*(?P<body>{GROUP})"
)
COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)")
ARGUMENT = re.compile(rf"\s*({GROUP}|\\[A-Za-z]+|\S)")
# A stand-in that latex2mathml does not take for punctuation, which has a space after it.
DECIMAL_COMMA = "\ue002"
# What MathJax reads and latex2mathml does not, or draws badly.
REWRITINGS = {
    r"(?<=\d)(?:,|\{,\})(?=\d)": DECIMAL_COMMA,
    r"\\label\{[^{}]*\}|\\(?:nonumber|notag)\b|\\(?:begin|end)\{(?:equation|displaymath)\*?\}": "",
    r"\\(begin|end)\{(?:align|aligned|eqnarray|split)\*?\}": r"\\\1{align*}",
    r"\\(begin|end)\{(?:gather|gathered|multline)\*?\}": r"\\\1{matrix}",
    # Ungrouped, a matrix's brackets grow with the tallest thing on the line.
    r"\\begin\{[pbBvV]matrix\}": r"{\g<0>",
    r"\\end\{[pbBvV]matrix\}": r"\g<0>}",
}
# Nested, these take latex2mathml an exponential time.
UNBOUNDED = re.compile(r"\\(?:def|newcommand|newenvironment|DeclareMathOperator|sideset)")
ARITY = dict.fromkeys(("mfrac", "mroot", "msub", "msup", "mover", "munder"), 2)
ACCENTS = set("→˙¨^~¯\u20db")


def definitions(tex: str) -> Macros:
    return {
        found["name"]: (
            int(found["count"] or len(found["marks"]) // 2),
            rf"\operatorname{found['body']}" if found["kind"].endswith("Operator") else found["body"][1:-1],
        )
        for found in DEFINITION.finditer(tex)
    }


def expanded(tex: str, macros: Macros) -> str:
    """Done here, since latex2mathml sets no bound on a macro that doubles its argument."""
    tex, place, count = DEFINITION.sub("", tex), 0, 0
    while command := COMMAND.search(tex, place):
        place = command.end()
        if command[0] not in macros:
            continue
        arity, body = macros[command[0]]
        for rank in range(1, arity + 1):
            if not (argument := ARGUMENT.match(tex, place)) or len(body) > LONGEST:
                raise ValueError(f"{command[0]} lacks an argument, or grows too long")
            value = argument[1][1:-1] if argument[1].startswith("{") else argument[1]
            body, place = body.replace(f"#{rank}", f" {value} "), argument.end()
        tex, place, count = f"{tex[: command.start()]} {body} {tex[place:]}", command.start(), count + 1
        if count > MOST_EXPANSIONS or len(tex) > LONGEST:
            raise ValueError(f"{command[0]} grows too long")
    return tex.strip()


def mathml(tex: str, is_display: bool) -> str:
    """Raises, with any type of exception, on what does not convert."""
    for pattern, replacement in REWRITINGS.items():
        tex = re.sub(pattern, replacement, tex)
    bare = COMMAND.sub("", tex)
    if UNBOUNDED.search(tex) or bare.count("{") != bare.count("}"):
        raise ValueError("a refused command, or unbalanced braces")
    if r"\\" in tex and r"\begin" not in tex and r"\substack" not in tex:
        tex = rf"\begin{{matrix}}{tex}\end{{matrix}}"
    math = convert_to_element(tex, display="block" if is_display else "inline")
    for element in math.iter():
        _mend(element)
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _mend(element: Element) -> None:
    # latex2mathml writes symbols as entities, and its own serializer would unescape a student's markup too.
    raw = element.text or ""
    text = element.text = re.sub(r"&#x\w+;", lambda entity: html.unescape(entity[0]), raw)
    is_unknown = element.tag != "mtext" and re.match(r"\\[A-Za-z]", text)
    if is_unknown or len(element) != ARITY.get(element.tag, len(element)):
        raise ValueError(f"an unknown command, or an incomplete {element.tag}")
    if DECIMAL_COMMA in text:
        element.tag, element.text = "mtext", text.replace(DECIMAL_COMMA, ",")
    elif element.tag in ("mover", "munder"):
        _mend_accent(element)
    elif element.tag == "mi" and len(text) > 1 and text.isalpha():
        # Browsers leave no space around « sin ».
        element.tag, element.attrib = "mo", {"lspace": "0.15em", "rspace": "0.15em"}
    elif element.tag == "mi" and text != raw and text.isascii():
        element.set("mathvariant", "normal")  # the letter of \mathrm{d}
    elif element.tag == "mo" and text in ("/", "|", ".", ""):
        element.attrib |= {"lspace": "0", "rspace": "0"}


def _mend_accent(element: Element) -> None:
    base, accent = element
    sign = html.unescape(accent.text or "")
    if sign == "―":
        element.tag, element.attrib = "menclose", {"notation": "top" if element.tag == "mover" else "bottom"}
        element.remove(accent)
    elif sign in ACCENTS:
        element.set("accent", "true")
        if sign == "→":
            # The combining arrow stretches well over a word, but Chromium sets it left of a single letter.
            is_word = len(base) > 1
            accent.text, accent.attrib = "\u20d7" if is_word else "→", {"stretchy": str(is_word).lower()}
