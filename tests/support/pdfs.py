"""Small PDFs, written by hand so that a test says where each line is."""

import zlib


def line(text, top, size=11, left=40):
    return f"BT /F {size} Tf {left} {top} Td ({text}) Tj ET\n".encode()


def column(*texts, top=700, left=40):
    """Lines at the usual spacing. An empty text leaves the gap between two paragraphs."""
    return b"".join(line(text, top - 14 * at, left=left) for at, text in enumerate(texts) if text)


def pdf(*pages, link_box=None):
    """Each page is its drawing commands. `link_box` makes an area of every page a link."""
    font = "<</Font <</F <</Type/Font /Subtype/Type1 /BaseFont/Helvetica>> >> >>"
    links = f"/Annots [<</Subtype/Link /Rect [{link_box}] /A <</S/URI /URI(/a)>> >>]"
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        b"<</Type/Catalog /Pages 2 0 R>>",
        f"<</Type/Pages /Kids [{kids}] /Count {len(pages)}>>".encode(),
    ]
    for page in pages:
        packed = zlib.compress(page, 1)
        objects += [
            f"<</Type/Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources {font} "
            f"/Contents {len(objects) + 2} 0 R {links if link_box else ''}>>".encode(),
            b"<</Length %d /Filter/FlateDecode>>\nstream\n%s\nendstream" % (len(packed), packed),
        ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % item for item in enumerate(objects, 1))
    return b"%PDF-1.7\n" + body + b"trailer <</Root 1 0 R>>\n%%EOF"
