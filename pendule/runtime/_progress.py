"""The bar shown while the runtime is fetched and built."""

import sys

from tqdm import tqdm


def progress_bar(title: str, steps: int) -> tqdm:
    return tqdm(total=steps, desc=title, bar_format="{desc} : {n}/{total} |{bar}|", file=sys.stdout)
