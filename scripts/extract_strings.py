"""Print a gettext template of what the window says: python scripts/extract_strings.py > irisdesk.pot"""

import ast
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from irisdesk.domain.decision import SUPPORTED, Strength
from irisdesk.domain.quality import Problem
from irisdesk.station.kiosk.guidance import Instruction

PACKAGE = Path(__file__).parents[1] / "irisdesk"
_TEXT_ARGUMENTS = {"tr": slice(1), "tr_count": slice(2), "Measure": slice(1, 2)}


def messages() -> Iterator[tuple[str, ...]]:
    """Each is a text, or a singular and a plural."""
    yield from ((each.value,) for each in Instruction)
    yield from ((each.message,) for each in Problem)
    yield from ((each.words,) for each in Strength)
    yield (SUPPORTED,)
    for path in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and (place := _TEXT_ARGUMENTS.get(getattr(node.func, "id", ""))):
                texts = node.args[place]
                if texts and all(isinstance(text, ast.Constant) and text.value for text in texts):
                    yield tuple(text.value for text in texts)


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8")
    print('msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"')
    for message in {message[0]: message for message in sorted(messages(), key=len)}.values():
        one, *many = (json.dumps(text, ensure_ascii=False) for text in message)
        print(f"\nmsgid {one}")
        print(f'msgid_plural {many[0]}\nmsgstr[0] ""\nmsgstr[1] ""' if many else 'msgstr ""')


if __name__ == "__main__":
    main()
