"""The `pendule` command."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from .errors import CommandError
from .publishing.build import build, server

# argparse has no French of its own.
TRANSLATIONS = {
    "the following arguments are required:": "il manque",
    "unrecognized arguments": "arguments inconnus ",
    "invalid choice": "choix inconnu ",
    "choose from": "choisissez parmi",
    "invalid int value": "il faut un entier, et non ",
    "expected one argument": "il manque sa valeur",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(add_help=False, **options)
        self.add_argument("-h", "--help", action="help", help="affiche cette aide")

    def error(self, message: str) -> NoReturn:
        for english, french in TRANSLATIONS.items():
            message = message.replace(english, french)
        self.exit(2, f"{self.prog} : {message}. Voyez « {self.prog} --help ».\n")


def main(arguments: Sequence[str] | None = None) -> int:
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
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="pendule", description="Les outils du cours. À lancer depuis sa racine.")
    commands = parser.add_subparsers(title="commandes", metavar="COMMANDE", required=True)
    commands.add_parser("build", help="construit le site dans _build/html").set_defaults(run=_build)
    serve = commands.add_parser("serve", help="construit le site, puis le sert sur cette machine")
    serve.add_argument("--port", type=int, default=8000, help="8000 par défaut ; 0 prend un port libre")
    serve.set_defaults(run=_serve)
    assign = commands.add_parser("assign", help="tire de solutions/ les sujets de exercises/")
    assign.set_defaults(run=_assign)
    return parser


def _build(course: Path, options: argparse.Namespace) -> None:
    print("Exécution des pages et construction du site…", flush=True)
    print(f"Le site est prêt : {(build(course) / 'index.html').as_uri()}")


def _serve(course: Path, options: argparse.Namespace) -> None:
    # The port is taken first, so that a busy one is reported before a long build.
    with server(course / "_build" / "html", options.port) as listening, suppress(KeyboardInterrupt):
        _build(course, options)
        print(f"Ouvrez http://127.0.0.1:{listening.server_port}/ (Ctrl+C pour arrêter).", flush=True)
        listening.serve_forever()


def _assign(course: Path, options: argparse.Namespace) -> None:
    from .grading import assign

    for notebook in assign(course):
        print(f"Sujet écrit : {notebook}")
