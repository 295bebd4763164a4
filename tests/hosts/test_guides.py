import re
from dataclasses import fields
from pathlib import Path

import pytest

from tagsuggest.conf import Config

SITE = Path(__file__).parent / "site"
DOCS = Path(__file__).parents[2] / "docs"
GUIDES = sorted(DOCS.glob("hosts*.md"))


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.name)
def test_a_guides_code_is_that_of_the_tested_site(guide):
    blocks = re.findall(r"```python\n(.*?)\n(.*?)```", guide.read_text("utf-8"), re.S)
    assert blocks
    for heading, code in blocks:
        source = (SITE / heading.removeprefix("# ")).read_text("utf-8").replace("tests.hosts.site.", "")
        for paragraph in code.split("\n\n"):
            assert " ".join(paragraph.split()) in " ".join(source.split()), heading


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_in_the_manual_leads_somewhere():
    for page in [DOCS.parent / "README.md", *DOCS.glob("*.md")]:
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {path}#{anchor}"


def test_the_settings_page_has_every_setting_with_its_default():
    listed = dict(re.findall(r"^\| `(\w+)` \| `(.*?)`", (DOCS / "settings.md").read_text("utf-8"), re.M))
    assert listed == {field.name: repr(field.default).replace("'", '"') for field in fields(Config)}
