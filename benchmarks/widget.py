"""Time from the last keystroke of a title to the frame that draws its chips, in Chromium, the debounce included."""

import argparse
import io
import shutil
from pathlib import Path
from statistics import median, quantiles

from django.contrib.auth import get_user_model
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.db.models import Count
from django.test import Client
from django.test.testcases import LiveServerThread
from playwright.sync_api import sync_playwright
from tqdm import tqdm

from benchmarks.example_site import example_site
from benchmarks.tables import at_most, print_table

# Resolves with the milliseconds from the next key to the end of the frame that shows chips, or null if none come.
STOPWATCH = """() => {
    let pressed;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true });
    window.elapsed = new Promise((resolve) => {
        const afterFrame = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
        new MutationObserver(afterFrame).observe(document.querySelector(".tagsuggest-chips"), { childList: true });
        setTimeout(resolve, 5000, null);
    });
    id_title.addEventListener("beforeinput", () => (id_title.value = id_title.dataset.rest), { once: true });
}"""


def type_titles(origin: str, session: str, titles: list[str]) -> list[float]:
    """A whole title arrives with its last key, so that no chips are there before that key."""
    times = []
    with sync_playwright() as driver:
        context = driver.chromium.launch(executable_path=shutil.which("chromium")).new_context()
        context.add_cookies([{"name": "sessionid", "value": session, "url": origin}])
        page = context.new_page()
        for title in tqdm(titles, disable=None):
            with page.expect_response("**/suggest/"):
                page.goto(f"{origin}/add/")
            page.wait_for_timeout(200)
            page.locator("#id_title").evaluate("(field, rest) => { field.dataset.rest = rest; field.focus() }", title)
            page.evaluate(STOPWATCH)
            page.keyboard.press("Space")
            times.append(page.evaluate("elapsed"))
    return [time for time in times if time is not None]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a tagging history in JSON Lines")
    parser.add_argument("--titles", type=int, default=40)
    options = parser.parse_args()
    with example_site():
        call_command("tagsuggest_import", str(options.file), public=True, stdout=io.StringIO())
        user = get_user_model().objects.annotate(posts=Count("tagsuggest_posts")).latest("posts")
        titles = list(user.tagsuggest_posts.order_by("-created").values_list("title", flat=True)[: options.titles])
        client = Client()
        client.force_login(user)
        server = LiveServerThread("127.0.0.1", StaticFilesHandler)
        server.daemon = True
        server.start()
        server.is_ready.wait()
        times = type_titles(f"http://127.0.0.1:{server.port}", client.cookies["sessionid"].value, titles)
        server.terminate()
    row = [options.file.name, f"{len(times)} of {len(titles)}", median(times), quantiles(times, n=10)[-1], max(times)]
    header = ["History", "Titles with chips", "Median ms", "90th percentile", "Slowest"]
    print_table(header, [[round(cell) if isinstance(cell, float) else cell for cell in row]])
    at_most("Last keystroke to chips, median ms", median(times), 200)


if __name__ == "__main__":
    main()
