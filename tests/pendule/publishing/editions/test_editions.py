"""A made-up course is built whole, then as an edition, a sheet and a package."""

import json
import os
import re
import shutil
import subprocess
import zipfile
from html import unescape
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import pytest
from book_files import ROOT
from made_up_course import SECRETS, run, write_course
from playwright.sync_api import expect

from pendule.errors import CommandError
from pendule.files import files_in
from pendule.publishing.editions.scorm._archive import write_archive
from pendule.publishing.editions.scorm._extension import MOST_ENTRIES
from pendule.publishing.printing import require_tex

EDITION = "partie-ii_entrainement-sans-corriges"
RUN_TIME = ROOT / "node_modules/scorm-again/dist/scorm12.js"
STUDENTS = 4
DATUM = r"(\d+(?:,\d+)?)"


def cannot_run(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"TESTS OF EDITIONS NOT RUN: {reason}")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    try:
        require_tex()
    except CommandError as error:
        cannot_run(error)
    course = write_course(tmp_path_factory.mktemp("editions") / "cours d'été")
    stale = course / "_build/editions" / EDITION / "old.html"
    stale.parent.mkdir(parents=True)
    stale.write_text(SECRETS[0])
    run(
        course,
        "build",
        "build --only partie II entrainement --no-solutions --pdf",
        f"sheet frein t --count 2 --variants {STUDENTS} --title 'TD #4 & 5_a'",
        "scorm quiz t C1-05 B2-13 --count 2 --title 'Semaine <4> & $5'",
    )
    return course / "_build"


@pytest.fixture(scope="module")
def edition(built):
    return built / "editions" / EDITION


def pdf_pages(file):
    text = subprocess.run(["pdftotext", "-raw", file, "-"], capture_output=True, encoding="utf-8", check=True)
    return [" ".join(page.split()) for page in text.stdout.split("\f")[:-1]]


def secrets_in(site):
    text = b"".join(file.as_posix().encode() + file.read_bytes() for file in files_in(site))
    return {secret for secret in SECRETS if secret.encode() in text}


def rear_load(M, L, a, h, gamma, g):
    return M * (g * a - gamma * h) / L


def numbers(texts):
    return [float(re.match(DATUM, text)[1].replace(",", ".")) for text in texts]


def judged(question, text):
    question.locator(".pl-field input").fill(text)
    question.get_by_role("button", name="Vérifier").click()
    return question.locator(".pl-verdict").get_attribute("data-outcome")


def right_load(question):
    return f"{rear_load(*numbers(question.locator('.pl-datum').all_inner_texts())):.1f} N"


# A site of chosen pages


def test_the_pages_ran_once_for_everything(built):
    assert (built.parent / "runs.txt").read_text() == "run "


def test_no_file_of_the_edition_holds_a_word_of_a_solution(built, edition):
    assert secrets_in(built / "html") == set(SECRETS)
    assert not secrets_in(edition)
    assert not list(edition.glob("_images/*")) and list(built.glob("html/_images/*"))


def test_the_bank_keeps_its_questions_without_their_steps(built, edition):
    (whole,), (kept,) = (list(site.glob("_static/practice/*.js")) for site in (built / "html", edition))
    for mark, remains in (("data-question=", True), ("pl-solution", False), ("<b>R\\u00e9sultat", False)):
        assert whole.read_text().count(mark) * remains == kept.read_text().count(mark)
        assert mark in whole.read_text()


def test_its_pdf_has_the_questions_and_their_hints_but_no_answer(built):
    text = " ".join(pdf_pages(built / "editions" / f"{EDITION}.pdf"))
    assert re.search(
        r"Une voiture freine.*def tension.*poussée.*Un calcul.*Indices.*Prenez les moments", text
    )
    assert not re.search("|".join([*SECRETS, "Réponses", "réponse p", "cocher", "tournesol"]), text)


def test_every_link_leads_somewhere_and_the_others_leave_their_text(edition):
    for page in edition.rglob("*.html"):
        for link in re.findall(r'<a [^>]*href="([^"]*)"', page.read_text(encoding="utf-8")):
            address = urlsplit(unescape(link))
            target = page.parent / unquote(address.path) if address.path else page
            if not address.scheme and "macros" not in page.name:
                assert target.is_file(), (page, link)
                assert not address.fragment or f'id="{address.fragment}"' in target.read_text("utf-8"), link
    text = " ".join((edition / "book/suite/frein.html").read_text(encoding="utf-8").split())
    assert "Revoyez la <em>masse</em>, La masse, son inertie, la réponse, un essai et <a " in text


def test_the_search_and_the_progress_know_only_its_pages(built, edition):
    index, whole = (
        (site / "_static/search-index.js").read_text("utf-8") for site in (edition, built / "html")
    )
    assert "Une voiture freine" in index and "Inertie" in index
    assert "tournesol" in whole and "tournesol" not in index
    listed = re.findall(r'"id":"([\w-]+)"', (edition / "book/progression.html").read_text("utf-8"))
    assert listed == ["quiz-charge", "quiz-choix", "frein-charge"]


def test_the_notebook_still_runs_and_an_editable_cell_finds_what_precedes_it(edition, capsys):
    cells = json.loads((edition / "notebooks/suite-frein.ipynb").read_bytes())["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    (rank,) = re.findall(r'"rank":(\d+)', (edition / "book/suite/frein.html").read_text("utf-8"))
    assert code[int(rank)] == "print(masse // roues)"
    exec("\n".join(code), {})
    assert capsys.readouterr().out == "350\n"


def test_questions_still_judge_and_offer_no_solution(edition, visit):
    page = visit((edition / "book/suite/quiz.html").as_uri())
    load, choice = (page.locator(f"#question-quiz-{name}") for name in ("charge", "choix"))
    load.get_by_role("button", name="Indice").click()
    expect(load.locator(".pl-actions button:visible")).to_have_text(["Vérifier", "Autres valeurs"])
    assert [judged(load, text) for text in ("1 N", right_load(load))] == ["wrong", "right"]
    choice.get_by_label("Non").check()
    choice.get_by_role("button", name="Vérifier").click()
    expect(choice.locator(".pl-verdict")).to_contain_text("Revoyez la proposition fausse")
    page.goto((edition / "book/suite/frein.html").as_uri())
    expect(page.locator("#question-frein-code")).to_contain_text(
        re.compile("def tension.*pas vérifiée", re.DOTALL)
    )
    expect(page.locator("#question-frein-graphe")).to_contain_text(
        re.compile("poussée.*pas vérifiée", re.DOTALL)
    )
    assert not list(edition.glob("_static/driven/*"))


# A sheet


@pytest.fixture(scope="module")
def papers(built):
    return [pdf_pages(built / f"feuilles/frein_t-{STUDENTS}-sujets{end}.pdf") for end in ("", "-corrige")]


def test_a_sheet_has_the_statements_and_its_key_the_solutions(papers):
    sheet, key = (" ".join(pages) for pages in papers)
    assert (
        len(re.findall(r"TD #4 & 5_a Sujet \d Exercice 1 Le frein.*?Une voiture freine", sheet)) == STUDENTS
    )
    assert sheet.count("Exercice 2 ") == STUDENTS and "Une voiture freine" not in key
    assert not re.search("|".join([*SECRETS, "Résultat", "Prenez les moments"]), sheet)
    assert all(
        word in key for word in ("Abricot", "Brugnon", "Cerise", "2718281", "Kumquat", "Litchi", "Résultat")
    )


def test_printed_on_both_sides_no_two_students_share_a_leaf(papers):
    assert [rank % 2 for rank, page in enumerate(papers[0]) if "Nom :" in page] == [0] * STUDENTS


def test_each_student_has_values_whose_answer_in_the_key_the_judge_accepts(papers, built, visit):
    given = [
        numbers(re.findall(rf"= ?{DATUM}", data))
        for data in re.findall(r"Données :(.*?)Exercice 2", " ".join(papers[0]))
    ]
    rows = re.findall(rf"(\d) (\d+) kg {DATUM} m {DATUM} m/s. (\d+ N)", " ".join(papers[1]))
    assert len({tuple(data) for data in given}) == len(rows) == STUDENTS
    page = (built / "html/book/suite/frein.html").read_text(encoding="utf-8")
    variants = [each["data"] for each in json.loads(re.search(r'"variants":(\[.*?\}\])', page)[1])]
    draw = """addEventListener("DOMContentLoaded", () =>
        document.querySelector("[data-kind=number]")?.setAttribute("data-draw", location.search.slice(1)))"""
    page = visit((built / "html/book/suite/frein.html").as_uri(), before=draw)
    for student, (data, (label, mass, *_, answer)) in enumerate(zip(given, rows, strict=True), 1):
        assert (int(label), int(mass)) == (student, data[0])
        assert numbers([answer])[0] == pytest.approx(rear_load(*data), abs=0.5)
        page.goto(f"{page.url.partition('?')[0]}?{variants.index(pytest.approx(data))}")
        assert judged(page.locator("#question-frein-charge"), answer) == "right"


# A package


@pytest.fixture(scope="module")
def package(built):
    return built / "moodle/quiz_t_c1-05_b2-13.zip"


@pytest.fixture(scope="module")
def platform(package, tmp_path_factory, serve):
    if not RUN_TIME.is_file():
        cannot_run("scorm-again is missing. Install Node, and run `npm ci`.")
    folder = tmp_path_factory.mktemp("platform")
    shutil.unpack_archive(package, folder / "package")
    for file in (RUN_TIME, ROOT / "tests/support/platform.html"):
        shutil.copy(file, folder)
    return f"{serve(folder)}/platform.html"


class Learner:
    """At the computer `page`, with what the platform has `stored` of an earlier visit."""

    def __init__(self, page, id, stored=None):
        self.page, known = page, stored or {"core": {}}
        core = {
            key: value
            for key, value in known["core"].items()
            if key in ("lesson_location", "lesson_status", "score")
        }
        cmi = {key: value for key, value in known.items() if key in ("suspend_data", "objectives")}
        page.reload()
        page.evaluate(
            "(cmi) => launch('package/player.html', cmi)", cmi | {"core": core | {"student_id": id}}
        )
        self.player = page.frame_locator("iframe")
        self.frame = self.player.frame_locator("iframe")
        self.frame.locator(".pl-live").first.wait_for()
        self.load, self.choice = (
            self.frame.locator(f"#question-quiz-{name}") for name in ("charge", "choix")
        )

    def tick(self, label):
        self.choice.get_by_label(label).check()
        self.choice.get_by_role("button", name="Vérifier").click()

    def stored(self):
        assert not self.page.evaluate("refusals")
        return self.page.evaluate("stored")

    def database(self):
        """Where the pages keep typed code."""
        opened = "() => new Promise((ok) => indexedDB.open('a').onsuccess = (e) => ok(e.target.result.name))"
        return self.frame.locator("body").evaluate(opened)

    def standing(self):
        core = self.stored()["core"]
        return core["score"]["raw"], core["lesson_status"]

    def drills(self):
        """Goes through their pages, and gives each question."""
        for title in self.player.locator("option").all_inner_texts()[1:]:
            self.player.get_by_label("Page suivante").click()
            expect(self.frame.locator("article h1")).to_have_text(title.rpartition(" (")[0])
            self.frame.locator(".pl-live").first.wait_for()
            yield from self.frame.locator("[data-question]").all()


def test_the_manifest_lists_a_small_package_with_no_python(package):
    with zipfile.ZipFile(package) as archive:
        manifest, names = ElementTree.fromstring(archive.read("imsmanifest.xml")), archive.namelist()
    assert manifest.findtext(".//{*}schemaversion") == "1.2"
    assert manifest.findtext(".//{*}item/{*}title") == "Semaine <4> & $5"
    assert manifest.find(".//{*}resource").get("href") == "player.html"
    assert sorted(unquote(file.get("href")) for file in manifest.iterfind(".//{*}file")) == sorted(names[1:])
    assert package.stat().st_size < 2e6 and not any("python" in name for name in names)


def test_python_comes_with_a_page_that_runs_it(edition, tmp_path):
    for name in ("book/suite/frein.html", "_static/python/python.json"):
        (tmp_path / "site" / name).parent.mkdir(parents=True)
        shutil.copy(edition / name, tmp_path / "site" / name)
    write_archive(tmp_path / "site", tmp_path / "a.zip", "a", "A")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert "_static/python/python.json" in archive.namelist()


def test_work_is_reported_resumed_elsewhere_and_never_given_to_the_next_student(platform, visit):
    ada = Learner(school := visit(platform), "ada")
    assert ada.standing() == ("", "incomplete")
    values, database = right_load(ada.load), ada.database()
    assert judged(ada.load, values) == "right" and ada.standing() == ("25", "incomplete")
    ada.tick("Non")
    hand, stored = [each.get_attribute("data-question") for each in ada.drills()], ada.stored()
    assert len(hand) == 2 and stored["core"]["exit"] == "suspend"
    noted = {each["id"]: each["status"] for each in stored["objectives"].values()}
    assert noted == {"quiz-charge": "passed", "quiz-choix": "failed"}

    noe = Learner(school, "noe")
    assert noe.standing() == ("", "incomplete") and right_load(noe.load) != values
    expect(noe.frame.locator(".pl-badge")).to_have_text(["", ""])
    assert [each.get_attribute("data-question") for each in noe.drills()] != hand
    assert school.evaluate("Object.keys(localStorage)") == [] and noe.database() != database

    ada = Learner(visit(platform), "ada", stored)
    expect(ada.frame.locator("[data-question]").last).to_have_attribute("data-question", hand[-1])
    ada.player.get_by_label("Page", exact=True).select_option(index=0)
    expect(ada.load.locator(".pl-badge")).to_have_text("Réussie")
    assert right_load(ada.load) == values and judged(ada.load, "1 N") == "wrong"
    ada.tick("Oui")  # found by elimination, at school
    assert ada.standing() == ("37.5", "incomplete") and len(ada.stored()["objectives"]) == 2
    for drill in ada.drills():
        solve(drill)
    assert ada.standing() == ("87.5", "completed")


def solve(drill):
    spec = json.loads(drill.locator("script").text_content())
    if spec["kind"] == "choice":
        drill.locator("input").nth(spec["correct"].index(True)).check()
    for rank, part in enumerate(spec.get("answer", [])):
        drill.locator(".pl-field input").nth(rank).fill(part)
    drill.get_by_role("button", name="Vérifier").click()


def test_a_score_outlives_a_new_package_and_a_cut_in_the_network(platform, visit):
    earlier = "".join(f"k{rank:05}s0000" for rank in range(MOST_ENTRIES + 2))
    stored = {"core": {"score": {"raw": "40"}, "lesson_status": "completed"}, "suspend_data": f"10{earlier}"}
    page = visit(platform)
    page.clock.install()
    eve = Learner(page, "eve", stored)
    eve.tick("Oui")
    assert eve.standing() == ("40", "completed") and 4080 < len(eve.stored()["suspend_data"]) <= 4096
    page.evaluate("isOffline = true")
    judged(eve.load, right_load(eve.load))
    expect(eve.player.locator("#trouble")).to_contain_text("pas pu être envoyées")
    assert eve.standing()[0] == "40"
    page.evaluate("isOffline = false")
    page.clock.fast_forward(21_000)
    expect(eve.player.locator("#trouble")).to_be_empty()
    assert eve.standing()[0] == "50"


def test_two_windows_of_a_learner_add_up_and_another_learner_gets_nothing(platform, visit):
    first = Learner(visit(platform), "ada")

    def beside(id):
        page = first.page.context.new_page()
        page.goto(platform)
        return Learner(page, id)

    judged(first.load, right_load(first.load))
    # The platform tells the second window nothing of that answer.
    second, noe = beside("ada"), beside("noe")
    expect(second.player.locator("#score")).to_contain_text("1 sur 4")
    second.tick("Oui")
    expect(first.player.locator("#score")).to_contain_text("2 sur 4")
    second.page.close()
    assert judged(first.load, "1 N") == "wrong" and first.standing() == ("50", "incomplete")
    noted = {each["id"]: each["status"] for each in first.stored()["objectives"].values()}
    assert noted == {"quiz-charge": "passed", "quiz-choix": "passed"}
    assert first.stored()["suspend_data"].count("s0000") == 2 and noe.standing() == ("", "incomplete")


def test_outside_a_platform_the_learner_is_told_that_nothing_counts(platform, visit):
    page = visit(platform.replace("platform.html", "package/player.html"))
    expect(page.locator("#trouble")).to_contain_text("Rien n’est enregistré")
