"""Python compiled to WebAssembly, with NumPy and SymPy: fetched once, cached for the user, granted nothing.

`downloads()` gives its published files. `image()` gives them made ready for Deno, which `start` runs.
"""

from ._cache import cache_folder
from ._downloads import downloads
from ._image import image
from ._process import send_program, start

__all__ = ["cache_folder", "downloads", "image", "send_program", "start"]
