"""Writing and reading small files of the marked-up formats."""

import io
import re
import zipfile

from gardenpath.io.formats import FORMATS
from gardenpath.io.input_file import InputFile
from gardenpath.io.options import ReadOptions


def documents(folder, format, content, encoding="utf-8", **options):
    path = folder / "in"
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return list(FORMATS[format].load().read(InputFile(path, encoding), ReadOptions(**options)))


def paragraphs(folder, format, content, encoding="utf-8"):
    (document,) = documents(folder, format, content, encoding)
    lines = "\n".join(" ".join(line.split()) for line in document.text.split("\n"))
    return [text.strip() for text in lines.split("\n\n") if text.strip()]


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def docx(body, **parts):
    """Tags are written without their prefix."""

    def prefixed(text):
        return re.sub(r"<(/?)(\w)", r"<\1w:\2", text).replace(">", ' xmlns:w="w">', 1)

    links = "".join(f'<Relationship Type="a/{kind}" Target="{kind}.xml"/>' for kind in parts)
    return zipped(
        {
            "word/document.xml": prefixed(f"<document><body>{body}</body></document>"),
            "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"word/{kind}.xml": prefixed(f"<a>{text}</a>") for kind, text in parts.items()},
        }
    )


def odt(body, styles=""):
    styles = f"<automatic-styles>{styles}</automatic-styles>"
    return zipped({"content.xml": f"<a>{styles}<body><text>{body}</text></body></a>"})


def pdf(*pages):
    """Each page is a list of (left, baseline, size, text) in Courier, or of drawing commands."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    for page in pages:
        stream = "\n".join(
            item if isinstance(item, str) else "BT /F {2} Tf {0} {1} Td ({3}) Tj ET".format(*item)
            for item in page
        )
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
    kids = " ".join(f"{5 + 2 * place} 0 R" for place in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("latin-1")
