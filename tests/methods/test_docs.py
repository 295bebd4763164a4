import re
from pathlib import Path
from pkgutil import resolve_name

from tagsuggest.engine.methods import METHODS

PAGE = (Path(__file__).parents[2] / "docs" / "methods.md").read_text(encoding="utf-8")


def test_the_methods_page_lists_every_method():
    assert [name for name in METHODS if name != "default" and f"`{name}`" not in PAGE] == []


def test_the_code_that_the_methods_page_names_exists():
    names = re.findall(r"`((?!tagsuggest)[a-z]+(?:\.\w+)+)`", PAGE)
    assert len(names) > 20
    for name in names:
        resolve_name(f"tagsuggest.engine.{name}")
