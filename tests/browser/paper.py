"""The size at which text is printed, read from the drawing operators of Chromium's PDF."""

import math
import re
import zlib

NUMBER = rb"(-?[0-9.]+) "
OPERATOR = re.compile(rb"(?m)^(q|Q)$|^%s(cm|Tm)$|^/\w+ %sTf$|(T[jJ])$" % (6 * NUMBER, NUMBER))


def page_contents(pdf):
    for number in re.findall(rb"/Contents (\d+) 0 R", pdf):
        start = pdf.index(b"stream\n", pdf.index(b"\n%s 0 obj" % number)) + len(b"stream\n")
        yield zlib.decompressobj().decompress(pdf[start:])


def font_sizes(pdf):
    """Each size in points at which the pages show text."""
    sizes = set()
    for content in page_contents(pdf):
        scale, saved, font, text_scale = 1, [], 0, 1
        for stack, a, b, c, d, _, _, matrix, size, shown in OPERATOR.findall(content):
            if stack == b"q":
                saved.append(scale)
            elif stack == b"Q":
                scale = saved.pop()
            elif matrix:
                factor = math.sqrt(abs(float(a) * float(d) - float(b) * float(c)))
                scale, text_scale = (scale * factor, text_scale) if matrix == b"cm" else (scale, factor)
            elif size:
                font = float(size)
            elif shown:
                sizes.add(round(font * text_scale * scale, 2))
    return sizes
