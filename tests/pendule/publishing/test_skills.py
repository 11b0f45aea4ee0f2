"""A course declares its skills, and the build holds its questions to them."""

import json
import re

from book_files import HEADER, code_cell, one_page_book, pendule


def test_a_skill_is_refused_until_the_course_declares_it(tmp_path):
    cells = [
        code_cell(
            "from pendulum_lib.questions import choice, right, wrong\n"
            f"choice('{id}', 'Titre', 'Lequel ?', right('a', 'Oui.'), wrong('b', 'Non.'), skill='{skill}')"
        )
        for id, skill in [("statique", "C2-07"), ("maison", "X9"), ("libre", "")]
    ]
    one_page_book(tmp_path, f"{HEADER}# Titre\n\n{''.join(cells)}```{{progression}}\n```\n")
    refused = pendule("build", cwd=tmp_path)
    assert refused.returncode != 0
    assert re.search(r"page\.md.*question maison : « X9 ».*« X9: son libellé » dans _config", refused.stderr)

    config = tmp_path / "_config.yml"
    declared = config.read_text(encoding="utf-8").replace("skills:\n", "skills:\n      X9: Trier <vite>\n")
    config.write_text(declared, encoding="utf-8")
    built = pendule("build", cwd=tmp_path)
    assert built.returncode == 0, built.stderr
    page = (tmp_path / "_build/html/book/page.html").read_text(encoding="utf-8")
    labels = re.findall(r'class="pl-skill">(.*?)</span>', page)
    assert labels == ["C2-07 Déterminer les actions mécaniques en statique", "Trier &lt;vite&gt;", ""]
    catalogue = json.loads(re.search(r"data-progress><script[^>]*>(.*?)</script>", page)[1])
    assert list(catalogue["skills"].items())[:2] == [
        ("X9", "Trier <vite>"),
        ("model", "Paramétrer et écrire les énergies"),
    ]
