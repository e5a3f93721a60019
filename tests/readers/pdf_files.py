"""Small PDFs on 600 by 800 pages, in a Japanese font whose characters are all square."""

SCAN = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 00> EI Q"


def text(x, top, words, size=10, direction="H"):
    code = words.encode("utf-16-be").hex()
    return f"BT /{direction} {size} Tf {x} {800 - top} Td <{code}> Tj ET"


def rule(x0, top0, x1, top1):
    return f"{x0} {800 - top0} m {x1} {800 - top1} l S"


def pdf(*pages, trailer="", annotations=""):
    """Each page is a list of the things drawn on it."""
    fonts = " ".join(
        f"/{direction} << /Type /Font /Subtype /Type0 /Encoding /UniJIS-UCS2-{direction} "
        "/DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /Mincho "
        "/FontDescriptor << /FontName /Mincho /FontBBox [0 0 1000 1000] >> "
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) >> >>] >>"
        for direction in "HV"
    )
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] >>"]
    for content in map("\n".join, pages):
        objects += [
            f"<< /Type /Page /MediaBox [0 0 600 800] /Contents {len(objects) + 2} 0 R "
            f"/Annots [{annotations}] /Resources << /Font << {fonts} >> >> >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    body, index = "%PDF-1.4\n", f"xref\n1 {len(objects)}\n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<< /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF"
    return (body + index + end).encode()
