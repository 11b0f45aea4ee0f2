"""A teacher marks by hand in nbgrader's formgrader what `pendule grade` prepared, then reads the pages."""

from hand_ins import graded, write_folder
from lab_server import jupyterlab
from playwright.sync_api import expect

ANSWER = 'La masse se simplifie. <img src=x onerror="window.ran = 1"><script>window.ran = 1</script>'


def test_a_manual_mark_goes_from_formgrader_to_the_feedback_page(new_course, blank, browser, visit):
    course = new_course()
    copy = blank.solved().period("return np.sqrt(g / L)").with_cell("q4-reponse", ANSWER).resaved()
    copies = write_folder(course / "copies", {"Zoé Fictive": copy})
    assert graded(course, copies)["Zoé Fictive"]["Note sur 20"] == ""

    with jupyterlab(course) as address, browser.new_page() as page:
        page.set_default_timeout(60_000)
        # Formgrader asks a CDN for MathJax.
        page.route(lambda url: not url.startswith("http://127.0.0.1"), lambda route: route.abort())
        page.goto(address("lab"), wait_until="commit")  # logs in
        page.goto(address("formgrader/gradebook/demo/demo"))
        page.goto(page.get_by_role("link", name="Submission #1").evaluate("link => link.href"))
        expect(page.get_by_text("La masse se simplifie.")).to_be_visible()
        expect(
            page.locator(".output_error, .jp-OutputArea").get_by_text("donné la pulsation")
        ).to_be_visible()
        for field, text, kind in (
            ("#q4-reponse", "1.5", "grade"),
            ("#q4-reponse-comment", "Et l'inertie ?", "comment"),
        ):
            page.wait_for_function("formgrader.grades?.loaded && formgrader.comments?.loaded")
            with page.expect_response(lambda response, k=kind: f"/api/{k}/" in response.url):
                page.locator(field).fill(text)
                page.locator(field).blur()
        assert page.evaluate("window.ran") is None

    assert graded(course, copies)["Zoé Fictive"]["Note sur 20"] == "15"
    page = visit((course / "out/rapport.html").as_uri(), width=390)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("link", name="Zoé Fictive").click()
    expect(page.locator("main")).to_contain_text("15 / 20")
    expect(page.locator("main")).to_contain_text("Et l'inertie ?")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
