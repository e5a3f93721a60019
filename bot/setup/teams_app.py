"""The package that a Teams administrator uploads."""

import json
from importlib.resources import files
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

MAX_COMPANY_CHARS = 32  # Microsoft's limit on the developer's name


def teams_package(app_id: str | None, company: str | None, website: str | None) -> bytes:
    """What is not given keeps its placeholder."""
    app = files("adapters.teams") / "app"
    manifest = json.loads((app / "manifest.json").read_bytes())
    if app_id:
        manifest["id"] = manifest["bots"][0]["botId"] = app_id
    if company:
        manifest["developer"]["name"] = company[:MAX_COMPANY_CHARS]
    if website:
        pages = ("websiteUrl", "privacyUrl", "termsOfUseUrl")
        manifest["developer"] |= dict.fromkeys(pages, website)
    package = BytesIO()
    with ZipFile(package, "w", ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", json.dumps(manifest, ensure_ascii=False, indent=2))
        for icon in manifest["icons"].values():
            archive.writestr(icon, (app / icon).read_bytes())
    return package.getvalue()
