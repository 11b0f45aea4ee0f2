"""Syntax of Python 3.12 to 3.14, rewritten line for line so that an older Python reads it."""

import re

STRING = re.compile(r"""#.*|(?:\b([rRbBfFtT]{1,2}))?('''|\"\"\"|'|")""")
REWRITES = {
    r"(?m)^([ \t]*)type +(\w+)(?:\[.*?\])? *=.*": r"\1\2 = object",
    r"(?m)^([ \t]*(?:def|class) +\w+)\[[^\n]*?\](?= *[(:])": r"\1",
    r"(?m)^([ \t]*except\*? +)([\w.]+(?: *, *[\w.]+)+) *:": r"\1(\2):",
}


def older(source: str) -> str:
    """The same program, as far as it can be: template strings have no older form."""
    for pattern, replacement in REWRITES.items():
        source = re.sub(pattern, replacement, source)
    try:
        return _code(source, 0, "")[0]
    except (IndexError, RecursionError):  # a string that never ends
        return source


def is_newer(line: str) -> bool:
    """Whether a line that Python refuses may be right in a later version."""
    return older(line) != line or any("t" in (found[1] or "").lower() for found in STRING.finditer(line))


def _code(source: str, at: int, ends: str) -> tuple[str, int]:
    """Up to one of the `ends` that lies outside brackets and strings, or to the end."""
    parts, depth = [], 0
    while ends or at < len(source):
        if not depth and source[at] in ends and not source.startswith("!=", at):
            break
        if not (found := STRING.match(source, at)):
            depth += (source[at] in "([{") - (source[at] in ")]}")
            part, at = source[at], at + 1
        elif found[2]:
            part, at = _string(source, found)
        else:
            part, at = found[0], found.end()
        parts.append(part)
    return "".join(parts), at


def _string(source: str, opening: re.Match[str]) -> tuple[str, int]:
    """An f-string whose fields hold its own quotes, a backslash or a new line becomes a call to `format`."""
    prefix, quote, at = (opening[1] or "").lower(), opening[2], opening.end()
    template, fields, depth = "", [], 0
    while not source.startswith(quote, at):
        is_escape = source[at] == "\\" and source[at + 1] != "{"
        step = 2 if is_escape or (not depth and source[at : at + 2] in ("{{", "}}")) else 1
        text, at = source[at : at + step], at + step
        template += text
        if "f" in prefix and text == "{":
            field, at = _code(source, at, "!:}")
            fields.append(re.sub(r"= *$", "", field))
        depth += (text == "{") - (text == "}")
    at += len(quote)
    code = "".join(fields)
    if not (quote in code or "\\" in code or "#" in code or ("\n" in code and len(quote) == 1)):
        return source[opening.start() : at], at
    arguments = ", ".join(f"({field})" for field in fields)
    return f"{prefix.replace('f', '')}{quote}{template}{quote}.format({arguments})", at
