"""The `pendule` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from . import french
from .errors import CommandError

# argparse has no French of its own.
TRANSLATIONS = {
    "the following arguments are required:": "il manque",
    "unrecognized arguments": "arguments inconnus ",
    "invalid choice": "choix inconnu ",
    "choose from": "choisissez parmi",
    "invalid int value": "il faut un entier, et non ",
    "invalid float value": "il faut un nombre (avec un point), et non ",
    "expected one argument": "il manque sa valeur",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(add_help=False, **options)
        self.add_argument("-h", "--help", action="help", help="affiche cette aide")

    def error(self, message: str) -> NoReturn:
        for english, translated in TRANSLATIONS.items():
            message = message.replace(english, translated)
        self.exit(2, f"{self.prog} : {message}. Voyez « {self.prog} --help ».\n")


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a student's name that the terminal cannot write
    options = _parser().parse_args(arguments)
    try:
        options.run(Path.cwd(), options)
    except CommandError as error:
        print(f"pendule : {error}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:
        remedy = "lancez « pip install -r requirements.txt » à la racine du cours"
        print(f"pendule : il manque le module {error.name} ; {remedy}.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\npendule : interrompu. Relancez la commande pour reprendre.", file=sys.stderr)
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="pendule", description="Les outils du cours. À lancer depuis sa racine.")
    commands = parser.add_subparsers(title="commandes", metavar="COMMANDE", required=True)
    commands.add_parser("build", help="construit le site dans _build/html").set_defaults(run=_build)
    serve = commands.add_parser("serve", help="construit le site, puis le sert sur cette machine")
    serve.add_argument("--port", type=int, default=8000, help="8000 par défaut ; 0 prend un port libre")
    serve.set_defaults(run=_serve)
    assign = commands.add_parser("assign", help="tire de solutions/ les sujets de exercises/")
    assign.add_argument("names", nargs="*", metavar="DEVOIR", help="tous par défaut")
    assign.add_argument("--new", metavar="NOM", help="crée solutions/NOM à partir d'un modèle")
    assign.set_defaults(run=_assign)
    grade = commands.add_parser("grade", help="corrige les copies d'une classe")
    grade.add_argument("name", nargs="?", metavar="DEVOIR", help="un dossier de solutions/")
    grade.add_argument(
        "copies", nargs="?", type=Path, metavar="COPIES", help="un ZIP ou un dossier ; submitted/ par défaut"
    )
    grade.add_argument("--out", type=Path, metavar="DOSSIER", help="où écrire ; resultats/DEVOIR par défaut")
    grade.add_argument("--roster", type=Path, metavar="FICHIER", help="la liste de la classe (.csv, .xlsx)")
    grade.add_argument(
        "--worksheet", type=Path, metavar="FICHIER", help="le formulaire d'évaluation de Moodle"
    )
    grade.add_argument(
        "--timeout",
        type=float,
        default=10,
        metavar="SECONDES",
        help="par appel ou par cellule ; 10 par défaut",
    )
    grade.add_argument("--demo", action="store_true", help="corrige une classe fictive, pour voir")
    grade.set_defaults(run=_grade)
    return parser


def _build(course: Path, options: argparse.Namespace) -> None:
    from .publishing.build import build

    print("Exécution des pages et construction du site…", flush=True)
    print(f"Le site est prêt : {(build(course) / 'index.html').as_uri()}")


def _serve(course: Path, options: argparse.Namespace) -> None:
    from .publishing.build import server

    # The port is taken first, so that a busy one is reported before a long build.
    with server(course / "_build" / "html", options.port) as listening, suppress(KeyboardInterrupt):
        _build(course, options)
        print(f"Ouvrez http://127.0.0.1:{listening.server_port}/ (Ctrl+C pour arrêter).", flush=True)
        listening.serve_forever()


def _assign(course: Path, options: argparse.Namespace) -> None:
    from .grading import assign

    if options.new is not None:
        from .grading._demo import new_assignment

        print(f"Modèle écrit : {new_assignment(course, options.new)}")
        print(f"Adaptez-le dans JupyterLab, puis lancez « pendule assign {options.new} ».")
        return
    for notebook in assign(course, options.names):
        print(f"Sujet écrit : {notebook}")


def _grade(course: Path, options: argparse.Namespace) -> None:
    if bool(options.name) == options.demo:
        raise CommandError("Écrivez « pendule grade DEVOIR COPIES », ou bien « pendule grade --demo ».")
    if not 0.1 <= options.timeout <= 3600:
        raise CommandError(
            f"--timeout vaut {french.number(options.timeout)} : donnez de 0.1 à 3600 secondes."
        )
    from .grading._demo import demo
    from .grading._grade import Request, grade

    out = options.out or Path("resultats", Path(options.name or "demo").name)
    if options.demo:
        demo(out)
    else:
        grade(
            Request(
                course, options.name, options.copies, out, options.roster, options.worksheet, options.timeout
            )
        )
