"""The web edition's exercises and problems, served on loopback and run by real Pyodide."""

import functools
import http.server
import json
import re
import threading
from importlib import import_module

import nbformat
import pytest
from playwright.sync_api import expect

from mlnotes.checking.problem import draw
from tools.chapters import CHAPTERS, NOTEBOOKS, tags
from tools.site_exercises import SEEDS, printed_solutions, subject

START = "notebooks/00_start_here.html"
RIGHT = "def line(x, m, c):\n    return m * x + c\n\ncheck(line)"
KEY = "mlnotes/00_start_here/exercise-line"


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def url(site):
    """Below the root, as on GitHub Pages."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


@pytest.fixture
def phone(page):
    context = page.context.browser.new_context(viewport={"width": 390, "height": 760}, is_mobile=True, has_touch=True)
    errors = []
    context.on("weberror", lambda event: errors.append(event.error))
    yield context.new_page()
    assert not [error for error in errors if error.message != "blocked"]  # the theme does not expect a blocked storage


def without_mathjax(page):
    """Typesetting is most of the time that a page takes to load."""
    page.context.route("**/mathjax/**", lambda route: route.fulfill(body=""))


def press(task, name):
    task.get_by_role("button", name=name, exact=True).click()


def verdict(task, text, button="Run"):
    """Type an answer, and wait for the id of its verdict."""
    task.get_by_role("textbox").first.fill(text)
    press(task, button)
    result = task.locator(".mlnotes-result")
    expect(result).not_to_have_attribute("data-verdict", "")
    return result.get_attribute("data-verdict")


def problem_of(chapter, key, seed):
    return draw(import_module(f"mlnotes.practice.ch{chapter[:2]}").practice.problems[key], seed)


def test_a_chapter_is_done_on_a_phone_with_no_outside_request(phone, url):
    requests = []
    phone.context.on("request", lambda request: requests.append(request.url))
    phone.clock.install()
    phone.goto(url + START, wait_until="networkidle")
    exercise, problem = phone.locator("#exercise-line"), phone.locator("#problem-fare")
    result = exercise.locator(".mlnotes-result")
    assert not [request for request in requests if "/python/" in request]

    phone.context.route("**/*.wasm", lambda route: route.fulfill(status=404))
    assert verdict(exercise, RIGHT) == "loading"
    phone.context.unroute("**/*.wasm")
    press(exercise, "Run")
    expect(result).to_have_attribute("data-status", "loading")
    expect(result).to_have_attribute("data-verdict", "right")

    assert verdict(exercise, RIGHT.replace("+ c", "- c")) == "sign"
    expect(result.locator("code").first).to_have_text("return m * x - c")
    assert verdict(exercise, "def line(x, m, c)\n") == "error"
    expect(result).to_contain_text("SyntaxError")
    assert verdict(exercise, "import scipy") == "needs_library"
    markup = "<img src=x> $a$ **b** `c`"
    assert verdict(exercise, f"def line(x, m, c):\n    print('{markup}')\n    raise OSError('{markup}')") == "error"
    expect(result.locator("pre", has_text=markup)).to_have_count(2)
    assert result.locator("img, mjx-container").count() == 0
    assert phone.evaluate("document.documentElement.scrollWidth") == 390

    # A loop inside C, which the checker's own limit cannot reach.
    exercise.get_by_role("textbox").fill("import itertools\ndef line(x, m, c):\n    return sum(itertools.repeat(0))")
    press(exercise, "Run")
    while not result.get_attribute("data-verdict"):
        phone.clock.fast_forward(31_000)
    expect(result).to_have_attribute("data-verdict", "late")
    press(exercise, "Run")
    press(exercise, "Stop")
    expect(result).to_have_attribute("data-verdict", "stopped")
    assert verdict(exercise, RIGHT) == "right"

    first, second = (problem_of("00", "fare", seed) for seed in range(2))
    assert verdict(problem, str(first.mistakes[0].gives), "Check") == first.mistakes[0].id
    assert verdict(problem, "1,5", "Check") == "not_a_number"
    expect(phone.locator(".sidebar-tree .mlnotes-progress:not([hidden])")).to_have_text("1/2")
    press(problem, "New numbers")
    expect(problem.get_by_role("textbox")).to_have_value("")
    problem.locator("summary").click()
    expect(problem.locator("details mjx-container")).to_be_visible()
    assert verdict(problem, f"−{2 * second.answer} / -2", "Check") == "right"

    phone.reload()
    expect(exercise.get_by_role("textbox")).to_have_value(RIGHT)
    expect(problem.get_by_role("textbox")).to_have_value(f"−{2 * second.answer} / -2")
    press(problem, "Earlier numbers")
    expect(problem.get_by_role("textbox")).to_have_value("1,5")
    phone.goto(url)
    expect(phone.locator("article .mlnotes-progress:visible")).to_have_text("✓ 2/2")
    assert [request for request in requests if request.endswith(".wasm")]
    assert all(request.startswith((url, "data:")) for request in requests)


def test_the_box_indents_and_lets_the_keyboard_out(phone, url):
    without_mathjax(phone)
    phone.goto(url + START)
    exercise = phone.locator("#exercise-line")
    box = exercise.get_by_role("textbox")
    assert box.evaluate("box => [getComputedStyle(box).fontSize, box.spellcheck]") == ["16px", False]
    box.fill("")
    box.press_sequentially("def f():\nif x:  # y\na\n")
    box.press("Backspace")
    box.press_sequentially("b")
    expect(box).to_have_value("def f():\n    if x:  # y\n        a\n    b")
    box.press("ControlOrMeta+a")
    press(exercise, "Indent more")
    expect(box).to_have_value("    def f():\n        if x:  # y\n            a\n        b")
    for _ in range(2):
        phone.keyboard.press("Control+[")
    expect(box).to_have_value("def f():\nif x:  # y\n    a\nb")
    phone.keyboard.press("ControlOrMeta+z")
    expect(box).to_have_value("def f():\n    if x:  # y\n        a\n    b")
    phone.keyboard.press("Tab")
    expect(exercise.get_by_role("button", name="Run")).to_be_focused()
    phone.emulate_media(media="print")
    assert exercise.inner_text().strip() == "def f():\n    if x:  # y\n        a\n    b"


def test_no_answer_is_lost(phone, url):
    without_mathjax(phone)
    other = phone.context.new_page()
    for tab in (phone, other):
        tab.goto(url + START)
    exercise = phone.locator("#exercise-line")
    box, blank = exercise.get_by_role("textbox"), exercise.get_by_role("textbox").input_value()
    other.locator("#exercise-line textarea").fill("first")
    expect(box).to_have_value("first")

    press(exercise, "Reset")
    phone.reload()
    expect(box).to_have_value(blank)
    box.fill("second")
    press(exercise, "Reset")  # asks first, and Playwright says no
    press(exercise, "Undo reset")
    expect(box).to_have_value("first")
    assert phone.evaluate("({ ...localStorage })").items() >= {
        (f"{KEY}/answer", "first"),
        (f"{KEY}/previous", "second"),
    }

    # As an earlier edition may have left them.
    phone.evaluate("localStorage['mlnotes/00_start_here/exercise-gone/answer'] = '<b>kept</b>'")
    phone.evaluate("localStorage['mlnotes/99_gone/exercise-line/answer'] = 'kept too'")
    for page, text in (("", "kept too"), (START, "<b>kept</b>")):
        phone.goto(url + page)
        expect(phone.locator(".mlnotes-left-over pre")).to_have_text(text)

    phone.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error('blocked') } })")
    phone.reload()
    box.fill("third")
    expect(exercise.get_by_role("alert")).to_be_visible()
    press(exercise, "Reset")
    press(exercise, "Undo reset")
    expect(box).to_have_value("third")
    with phone.expect_event("dialog") as leaving:
        phone.close(run_before_unload=True)
    assert leaving.value.type == "beforeunload"


def test_from_disk_an_exercise_says_how_to_serve_the_folder(phone, site):
    phone.goto((site / START).as_uri())
    exercise, problem = phone.locator("#exercise-line"), phone.locator("#problem-fare")
    exercise.locator("summary").click()
    expect(exercise).to_contain_text(str(site))
    expect(exercise.get_by_role("link")).to_have_attribute("href", f"http://127.0.0.1:8000/{START}#exercise-line")
    before = problem.locator(".mlnotes-statement").evaluate("statement => statement.innerHTML")
    press(problem, "New numbers")
    assert problem.locator(".mlnotes-statement").evaluate("statement => statement.innerHTML") != before


def test_every_solution_passes_and_every_blank_waits_under_pyodide(page, site, url):
    without_mathjax(page)
    page.goto(url + START)

    def ask(spec, **request):
        return page.evaluate(
            "([worker, request]) => mlnotesPython.ask(worker, request, () => {}, new AbortController().signal)",
            [spec["worker"], {"kind": spec["kind"], "archive": f"{url}notebooks/{spec['archive']}", **request}],
        )

    specs, in_notebook = {}, []
    for chapter in CHAPTERS:
        html = (site / f"notebooks/{chapter}.html").read_text(encoding="utf-8")
        found = re.findall(r'class="mlnotes-task" id="(.*?)".*?<script type="application/json">(.*?)</script>', html)
        specs[chapter] = {id: json.loads(spec) for id, spec in found}
        cells = nbformat.read(NOTEBOOKS / f"{chapter}.ipynb", as_version=4).cells
        solutions, earlier = printed_solutions(cells), []
        assert html.count('"mlnotes-notebook-only"') == len(solutions.keys() - specs[chapter].keys())
        files = next(iter(specs[chapter].values())) | {"kind": "exercise"}
        calls = re.findall(r"`([^`]+)` in a new cell", "\n".join(cell.source for cell in cells))
        for cell in cells:
            if "exercise" in tags(cell):
                task = {"id": cell.id, "name": subject(cell, "exercise"), "earlier": earlier}
                then = [call for call in calls if call.startswith(f"{task['name']}(")]  # what the text says to try
                solved = ask(files, code="\n".join([solutions[cell.id], *then]), **task)
                if cell.id not in specs[chapter]:
                    assert solved["id"] == "needs_library", (chapter, cell.id, solved)
                    assert (site / f"notebooks/{chapter}.ipynb").is_file()
                    in_notebook.append(cell.id)
                    continue
                assert (solved["status"], solved["error"]) == ("right", ""), (chapter, cell.id, solved)
                blank = ask(files, code=specs[chapter][cell.id]["code"], **task)
                assert (blank["status"], blank["error"]) == ("waiting", ""), (chapter, cell.id, blank)
                earlier.append({"id": cell.id, "code": solutions[cell.id]})
            elif "problem" in tags(cell):
                answer = problem_of(chapter, subject(cell, "problem"), SEEDS[-1]).answer
                typed = [str(number) for number in (answer.values() if isinstance(answer, dict) else [answer])]
                assert ask(specs[chapter][cell.id], id=cell.id, seed=SEEDS[-1], typed=typed)["status"] == "right"
    assert 0 < len(in_notebook) < 20, in_notebook

    # An answer may use the chapter's data and an earlier answer, and waits for none that it does not use.
    helper = {"id": "exercise-lasso_objective", "code": "def lasso_objective():\n    return X.shape\nwhile True: pass"}
    broken = {"id": "exercise-nonnegative_step", "code": "def ("}
    task = {"id": "exercise-refit", "name": "refit", "earlier": [helper, broken]}
    reply = ask(specs["07_lasso"]["exercise-refit"], code="lasso_objective()", **task)
    assert (reply["printed"], reply["used"]) == ("(353, 10)\n", [helper["id"]])
