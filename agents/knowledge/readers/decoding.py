"""Bytes to text, for every format that is written as text."""

from charset_normalizer import from_bytes

from agents.knowledge.readers.document import Unreadable


def decode(data: bytes) -> str:
    """The text, with no byte order mark and with every line ending in `\\n`."""
    # Left to choose among all encodings, it takes short Shift_JIS for Korean; with its usual
    # threshold, it refuses a form's blanks (＿＿＿).
    encodings = ["utf_8", "utf_16", "cp932", "cp1252"]
    if (text := from_bytes(data, cp_isolation=encodings, threshold=1.0).best()) is None:
        raise Unreadable("It is not UTF-8, UTF-16, Shift_JIS or Windows-1252. Save it as UTF-8.")
    return str(text).replace("\r\n", "\n").replace("\r", "\n")
