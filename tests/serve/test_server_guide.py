import re
from pathlib import Path

import pytest

from gardenpath.serve import limits

PAGE = (Path(__file__).parents[2] / "docs" / "server.md").read_text("utf-8")


def test_the_examples_print_what_is_shown(server, capsys):
    pytest.importorskip("stanza")
    examples, names = re.findall(r"```python\n(.*?)```\s*```\n(.*?)```", PAGE, re.DOTALL), {}
    assert len(examples) == 2
    for code, shown in examples:
        exec(code.replace("http://127.0.0.1:9000", server.url), names)
        assert capsys.readouterr().out == shown


def test_every_limit_is_stated():
    section = PAGE.partition("## Limits")[2]
    for name in filter(str.isupper, vars(limits)):
        assert f" {getattr(limits, name):,.0f}" in section, name
