"""Microsoft's signing keys. The SDK's own cache blocks the loop and misses a new key for a day."""

import asyncio
import logging
import math
import time
from dataclasses import dataclass
from typing import Any

import aiohttp
from jwt import PyJWK, PyJWTError

log = logging.getLogger(__name__)

MAX_AGE = 24 * 60 * 60
COOLDOWN = 30  # seconds between fetches that bring nothing, since anyone can make up a key id


class KeysUnavailable(Exception):
    pass


@dataclass(frozen=True)
class Key:
    public_key: Any
    endorsements: list[str]


class SigningKeys:
    """Has the shape of an entry in the SDK's JwtTokenExtractor.metadataCache."""

    def __init__(self, metadata_url: str) -> None:
        self._metadata_url = metadata_url
        self._keys: dict[str, Key] = {}
        self._expires = self._quiet_until = -math.inf
        self._lock = asyncio.Lock()

    async def get(self, key_id: str) -> Key:
        if not self._is_fresh(key_id):
            async with self._lock:
                if not self._is_fresh(key_id) and time.monotonic() >= self._quiet_until:
                    await self._refresh()
                    if not self._is_fresh(key_id):
                        self._quiet_until = time.monotonic() + COOLDOWN
        if key_id in self._keys:
            return self._keys[key_id]
        if not self._keys:
            raise KeysUnavailable
        raise PermissionError("The token was signed with an unknown key.")

    async def can_be_fetched(self) -> bool:
        await self._refresh()
        return bool(self._keys)

    def _is_fresh(self, key_id: str) -> bool:
        return key_id in self._keys and time.monotonic() < self._expires

    async def _refresh(self) -> None:
        """If this fails, the keys already held stay in use."""
        try:
            async with aiohttp.ClientSession(
                timeout=aiohttp.ClientTimeout(total=5), raise_for_status=True, trust_env=True
            ) as session:
                metadata = await (await session.get(self._metadata_url)).json()
                published = await (await session.get(metadata["jwks_uri"])).json()
            self._keys = {
                jwk["kid"]: Key(PyJWK(jwk).key, jwk.get("endorsements", []))
                for jwk in published["keys"]
            }
            self._expires = time.monotonic() + MAX_AGE
        except (aiohttp.ClientError, TimeoutError, ValueError, KeyError, PyJWTError) as error:
            log.warning("Teams: cannot fetch signing keys from %s: %r", self._metadata_url, error)
