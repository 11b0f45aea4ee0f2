"""Edit a YAML text in place. Loading and dumping it would lose its comments, its quotes and its layout."""

import math
import re
from collections.abc import Sequence
from typing import Any

import yaml


def value_at(text: str, keys: Sequence[str]) -> Any:
    value = yaml.safe_load(text)
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def with_text_replaced(text: str, old: str, new: str) -> str:
    """In the values that are exactly `old`. Comments stay as they are."""
    for token in reversed(list(yaml.scan(text))):
        if isinstance(token, yaml.ScalarToken) and token.value == old:
            start, end = token.start_mark.index, token.end_mark.index
            text = text[:start] + text[start:end].replace(old, new) + text[end:]
    return text


def with_entry(text: str, keys: Sequence[str], value: Any, comment: str) -> str:
    """Add a value under nested keys, of which the first exists.

    Raise `ValueError` unless the result reads as the text did, with this value and no other change.
    """
    key, node, missing = None, yaml.compose(text), list(keys)
    while missing and (entry := _entry(node, missing[0])):
        (key, node), missing = entry, missing[1:]
    if key is None or not missing:
        raise ValueError(f"no place for {keys}")
    for name in reversed(missing):
        value = {name: value}
    edited = _inserted(text, key, node, value, comment)

    expected = place = yaml.safe_load(text)
    for name in keys[: -len(missing)]:
        place[name] = dict(place[name] or {})
        place = place[name]
    place.update(value)
    try:
        if yaml.safe_load(edited) == expected:
            return edited
    except yaml.YAMLError:
        pass
    raise ValueError(f"{keys} cannot be inserted")


def _entry(node: yaml.Node, name: str) -> tuple[yaml.Node, yaml.Node] | None:
    """Of two entries with one name, the last counts."""
    entries = node.value if isinstance(node, yaml.MappingNode) else []
    return next((entry for entry in reversed(entries) if entry[0].value == name), None)


def _inserted(text: str, key: Any, node: Any, entry: dict[str, Any], comment: str) -> str:
    """`entry` comes first in `node`, which is the value of `key`: a mapping, or nothing yet."""
    is_mapping = isinstance(node, yaml.MappingNode)
    is_braced = is_mapping and node.flow_style
    written = yaml.safe_dump(
        entry, default_flow_style=bool(is_braced), allow_unicode=True, sort_keys=False, width=math.inf
    )
    if is_braced:
        inside = text.index("{", node.start_mark.index) + 1
        return text[:inside] + written.strip()[1:-1] + (", " if node.value else "") + text[inside:]
    if not is_mapping:
        if node.tag != "tag:yaml.org,2002:null":
            raise ValueError(f"{key.value} is not a mapping")
        text = text[: node.start_mark.index] + text[node.end_mark.index :]
    indent = node.value[0][0].start_mark.column if is_mapping else key.start_mark.column + 2
    newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
    lines = [f"# {comment}", *written.splitlines()]
    end_of_line = key.end_mark.index + len(re.split(r"[\r\n]", text[key.end_mark.index :])[0])
    return text[:end_of_line] + "".join(newline + " " * indent + line for line in lines) + text[end_of_line:]
