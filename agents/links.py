"""Web addresses in running text."""

import re

# Only ASCII, since Japanese follows an address with no space, and no closing punctuation.
URL = re.compile(r"https?://[A-Za-z0-9\-._~:/?#@!$&+,;=%]*[A-Za-z0-9\-_~/#=%]")
