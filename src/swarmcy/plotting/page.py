"""Pages that are one file and need no network: templates, and pictures and data set into them."""

import base64
import io
import os
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import jinja2
from PIL import Image

from swarmcy import __version__
from swarmcy.files import write_text
from swarmcy.plotting.words import shown
from swarmcy.sources import PACKAGE

PAGE_BYTES = 14_500_000
_PIXELS_PER_CSS_PIXEL = 1.5


class Picture(NamedTuple):
    title: str
    caption: str
    is_empty: bool
    width: int
    height: int


def write_page(path: Path | str, template: str, home: Path | None = None, **context: Any) -> None:
    """Links lead from the page's own folder, or from `home` if it is a chapter of the page there."""
    write_text(path, render(template, home or Path(path).parent, **context))


def render(template: str, home: Path, picture_bytes: int = 12_000_000, **context: Any) -> str:
    """A study's template is named like `sweep/templates/report.html`. Whatever is set into HTML is escaped."""

    def embed(path: Path) -> str:
        """Nothing, once the pictures have used up their bytes."""
        nonlocal picture_bytes
        source = _as_webp(path.read_bytes()) if picture_bytes > 0 else ""
        picture_bytes -= len(source)
        return source if picture_bytes > 0 else ""

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([PACKAGE / "plotting" / "templates", PACKAGE / "studies"]),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"shown": shown, "link": lambda path: quote(os.path.relpath(path, home))}
    environment.globals |= {"embed": embed, "picture_of": picture_of, "version": __version__}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template(template).render(**context)


def picture_of(path: Path) -> Picture:
    """What `save_figure` put into a PNG file."""
    with Image.open(path) as file:
        words, size = file.info, (round(side / _PIXELS_PER_CSS_PIXEL) for side in file.size)
        return Picture(words.get("Title", ""), words.get("Description", ""), words.get("Panels") == "0", *size)


@cache
def _as_webp(png: bytes) -> str:
    Image.open(io.BytesIO(png)).convert("RGB").save(data := io.BytesIO(), "WEBP", quality=65, method=2)
    return f"data:image/webp;base64,{base64.b64encode(data.getvalue()).decode()}"
