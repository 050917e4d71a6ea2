"""The manual's examples run, and print what it shows."""

import doctest
import re
import shlex

import pytest
from support import EXAMPLES, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def with_blocks(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    monkeypatch.chdir(tmp_path)


@with_blocks("console")
def test_commands(page):
    for block in blocks(page, "console"):
        command, _, shown = block.partition("\n")
        assert (
            shown.removeprefix("...\n") in run(*shlex.split(command.removeprefix("$ clusterscore "))).stdout
        )


@with_blocks("pycon")
def test_python(page):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_the_metric_reference_is_the_catalogue():
    assert (ROOT / "docs" / "metrics.md").read_text() == run("metrics", "all", "--format", "markdown").stdout


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text()):
            linked = page.parent / target
            assert linked.exists(), (page.name, target)
            if anchor:
                assert f"# {anchor.replace('-', ' ')}\n" in linked.read_text().lower(), (page.name, anchor)
