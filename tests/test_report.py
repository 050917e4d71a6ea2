"""The HTML pages, in a real browser."""

import os
import shutil

import clusterscore as cs
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright
from support import EXAMPLES, HOSTILE, noisy, refused, run


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("the pages are tested in Chromium, which is neither on PATH nor named by CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def show(browser):
    """Opens a page, and afterwards checks that it logged nothing, raised no dialog and fetched nothing."""
    events = []

    def show(path, **settings):
        page = browser.new_page(**settings)
        for kind in ("console", "pageerror", "dialog"):
            page.on(kind, lambda event: events.append(event))
        page.on(
            "request",
            lambda request: (
                request.url == path.as_uri() or request.url.startswith("data:") or events.append(request)
            ),
        )
        page.goto(path.as_uri())
        return page

    yield show
    assert not events


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 360)])
def test_a_report_with_hostile_labels(show, tmp_path, scheme, width):
    truth, pred = noisy(0, 300, len(HOSTILE))
    named = pd.Series(np.array(HOSTILE)[truth], [f"</svg><img src=x{at}>" for at in range(300)])
    points = np.random.default_rng(0).random((300, 3))
    cs.report(
        named, pred, truth, names=HOSTILE[5:7], features=points, by=named, output=tmp_path / "page.html"
    )
    page = show(tmp_path / "page.html", color_scheme=scheme, viewport={"width": width, "height": 800})
    text = page.inner_text("main")
    assert all(label in text for label in HOSTILE if "\x1b" not in label)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    for caption in (
        "Pairwise precision and recall",
        "Sizes of classes",
        "Silhouettes of",
        "What the metrics mean",
    ):
        assert caption in text
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    red = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
    assert (int(red) > 128) == (scheme == "light")


def test_tables_sort(show, tmp_path):
    run("report", EXAMPLES / "truth.txt", EXAMPLES / "old.txt", "-o", tmp_path / "page.html")
    table = show(tmp_path / "page.html").locator("table", has_text="False pairs")
    for descending in (True, False):
        table.get_by_text("Size", exact=True).click()
        sizes = [int(cell) for cell in table.locator("td:nth-child(2)").all_inner_texts()]
        assert len(set(sizes)) > 1
        assert sizes == sorted(sizes, reverse=descending)


def test_thumbnails_come_only_from_the_folder(show, write, tmp_path):
    (tmp_path / "faces").mkdir()
    ids = ["a.png", "b.jpg", "c.png", "../outside.png"]
    for name in ids:
        Image.new("RGB", (300, 400), "teal").save(tmp_path / "faces" / name)
    table = write("all.csv", pd.DataFrame({"id": ids, "truth": list("xxyy"), "pred": 1}).to_csv(index=False))
    run("report", table, "--images", tmp_path / "faces", "-o", tmp_path / "page.html")
    page = show(tmp_path / "page.html")
    assert page.evaluate("[...document.images].map(image => [image.alt, image.naturalHeight])") == [
        [name, 112] for name in ids[:3]
    ]
    assert "no item id names an image" in refused(
        "report", table, "--images", tmp_path / "absent", "-o", tmp_path / "page.html"
    )


def test_a_sweep_page_and_a_notebook_frame(show, write, tmp_path):
    run(
        "sweep",
        EXAMPLES / "truth.txt",
        "--features",
        EXAMPLES / "features.npy",
        "--knn",
        5,
        "-o",
        tmp_path / "page.html",
    )
    page = show(tmp_path / "page.html")
    assert page.locator("circle").count() == 1
    assert page.locator("polyline.dashed").count() == 10
    notebook = write(
        "notebook.html", "<!doctype html><meta charset=utf-8>" + cs.report(*noisy(0))._repr_html_()
    )
    assert "against the truth" in show(notebook).frame_locator("iframe").locator("h1").inner_text()


def test_a_report_of_five_million_items_is_small():
    truth, pred = noisy(0, 5_000_000, 80_000)
    assert len(cs.report(truth, pred, truth).html.encode()) < 2_000_000
