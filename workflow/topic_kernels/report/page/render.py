"""Writing a page that needs no other file, from a template that extends `base.html`."""

import base64
import io
from pathlib import Path
from typing import Any

import jinja2
from PIL import Image

from topic_kernels.utils.files import write_text

NAME_LENGTH = 80
FIGURE_WIDTH = 1600  # in pixels: sharp on a dense screen, at a fraction of the printed file's size


def write_page(path: str | Path, template: str, **values: Any) -> None:
    """Fill one of the files in `templates/`. Every value is escaped, unless it is `Markup`."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    write_text(path, environment.get_template(template).render(values))


def embedded_picture(path: str | Path) -> dict[str, Any]:
    """A PNG file as the macro `figure` of `parts.html` takes it."""
    with Image.open(path) as opened:
        inches = opened.width / opened.info.get("dpi", (150,))[0]
        opened.thumbnail((FIGURE_WIDTH, 4 * FIGURE_WIDTH))
        encoded = io.BytesIO()
        opened.save(encoded, "WEBP", quality=88, method=2)
        size = {"width": opened.width, "height": opened.height, "inches": round(inches, 1)}
    return size | {"source": _address("image/webp", encoded.getvalue())}


def embedded_csv(file: Path) -> dict[str, str]:
    """A CSV file as the macros `download` and `table` of `parts.html` take it."""
    return {"name": file.name, "source": _address("text/csv;charset=utf-8", file.read_bytes())}


def _address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
