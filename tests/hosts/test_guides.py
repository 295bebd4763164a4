import re
from pathlib import Path

import pytest

SITE = Path(__file__).parent / "site"
GUIDES = sorted((Path(__file__).parents[2] / "docs").glob("hosts*.md"))


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.name)
def test_a_guides_code_is_that_of_the_tested_site(guide):
    blocks = re.findall(r"```python\n(.*?)\n(.*?)```", guide.read_text("utf-8"), re.S)
    assert blocks
    for heading, code in blocks:
        source = (SITE / heading.removeprefix("# ")).read_text("utf-8").replace("tests.hosts.site.", "")
        for paragraph in code.split("\n\n"):
            assert " ".join(paragraph.split()) in " ".join(source.split()), heading
