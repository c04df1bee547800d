import shutil
from functools import cache
from pathlib import Path

import pytest
from toy_settings import SMALL
from toy_treebank import toy_trees

import gardenpath


@pytest.fixture(scope="session")
def toy_files(tmp_path_factory):
    """The paths of a generated treebank's training and dev files."""
    folder = tmp_path_factory.mktemp("toy")
    for name, count, seed in (("train", 400, 1), ("dev", 40, 2)):
        (folder / f"{name}.trees").write_text("".join(f"{t}\n" for t in toy_trees(count, seed)))
    return folder / "train.trees", folder / "dev.trees"


@pytest.fixture(scope="session")
def toy_model(toy_files, tmp_path_factory):
    """`toy_model(preset, **settings)` is the path of a small model, trained once a session."""

    @cache
    def trained(preset="incremental", **settings):
        path = tmp_path_factory.mktemp("model") / f"{preset}.gp"
        epochs = 6 if preset == "lookahead" else 3  # its encoder is slower to learn
        small = {**SMALL, "epochs": epochs, "chain_count": 20, **settings}
        gardenpath.train(*toy_files, path, preset=preset, settings=small)
        return path

    return trained


@pytest.fixture(scope="session")
def shared():
    """The folder of public data beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the folder of public data beside the checkout")
    return folder


@pytest.fixture(scope="session")
def tiny_lm(tmp_path_factory):
    """`tiny_lm(kind, subwords)` is the folder of a random language model."""
    from tiny_lms import write_lm

    return cache(lambda *kinds: write_lm(tmp_path_factory.mktemp("lm"), *kinds))


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session, as its event loop would be in the way of other tests'."""
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs Chromium")
    flags = ["--no-sandbox", "--disable-background-networking", "--disable-component-update"]
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=flags)


_load_once = cache(gardenpath.load)


@pytest.fixture
def loading_once(monkeypatch):
    """Spares a test's commands the time to load and pack a bundled model again."""
    monkeypatch.setattr("gardenpath.parser.load", _load_once)
