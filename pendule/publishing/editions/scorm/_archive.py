"""The ZIP of a package: its manifest, and of the site only what its pages load."""

import re
import zipfile
from fnmatch import fnmatch
from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ....files import files_in
from ...python import FOLDER as PYTHON

UNUSED = ("*.map", "*.ttf", "*fa-brands-*", "*/fontawesome.js*", "_static/locales/*", "*/all-packages.js")
RUNS_PYTHON = re.compile(r'data-runs|data-scratch|data-kind="(?:code|graph)"|_static/(?:devoir|atelier)\.js')
NAMESPACES = {
    "xmlns": "http://www.imsproject.org/xsd/imscp_rootv1p1p2",
    "xmlns:adlcp": "http://www.adlnet.org/xsd/adlcp_rootv1p2",
}


def write_archive(site: Path, archive: Path, name: str, title: str) -> None:
    has_python = any(RUNS_PYTHON.search(page.read_text(encoding="utf-8")) for page in site.rglob("*.html"))
    unused = UNUSED if has_python else (*UNUSED, f"{PYTHON}/*")
    names = [file.relative_to(site).as_posix() for file in files_in(site)]
    names = [each for each in names if not any(fnmatch(each, pattern) for pattern in unused)]
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
        packed.writestr("imsmanifest.xml", _manifest(name, title, names))
        for each in names:
            packed.write(site / each, each)


def _manifest(name: str, title: str, files: list[str]) -> bytes:
    """Moodle keeps a class's results through an update as long as the item keeps its identifier."""
    manifest = Element("manifest", NAMESPACES, identifier=f"pendule-{name}", version="1")
    metadata = SubElement(manifest, "metadata")
    SubElement(metadata, "schema").text = "ADL SCORM"
    SubElement(metadata, "schemaversion").text = "1.2"
    organizations = SubElement(manifest, "organizations", default="cours")
    organization = SubElement(organizations, "organization", identifier="cours")
    SubElement(organization, "title").text = title
    item = SubElement(organization, "item", identifier="travail", identifierref="pages")
    SubElement(item, "title").text = title
    kind = {"type": "webcontent", "adlcp:scormtype": "sco"}
    resources = SubElement(manifest, "resources")
    resource = SubElement(resources, "resource", kind, identifier="pages", href="player.html")
    for file in files:
        SubElement(resource, "file", href=quote(file))
    indent(manifest)
    return bytes(tostring(manifest, encoding="utf-8", xml_declaration=True))
