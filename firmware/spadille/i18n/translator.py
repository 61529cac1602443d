"""The translator, which looks up message templates in compiled catalogs and formats them.

A catalog has CATALOG_SLOT_COUNT slots. The low bits of a message key's CRC-32 select a
slot, and the slot refers to a bucket. Adjacent slots may share one bucket. A bucket is a `bytes`
object of at most 1 KB, so that it can be allocated in a fragmented heap. It holds, little-endian:

- the number of messages, in 4 bytes (at most 255);
- the CRC-32 of each message key, in 4 bytes each;
- the start offset of each template and the end offset of the last one, in 2 bytes each;
- the templates, in UTF-8.

A dict of the same strings would take eight times as much heap.
"""

from binascii import crc32
from struct import pack, unpack_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Protocol

    class Catalog(Protocol):
        def __getitem__(self, __slot: int) -> bytes: ...

    # A format string, or the key of another template and a string to pass as its last argument.
    Template = str | tuple[str, str]

LANGUAGES = ("en", "da", "de")
SOFT_HYPHEN = "\xad"  # where a word may be split in a key label; "~" in the message files
CATALOG_SLOT_COUNT = 16
# In a catalog asset, each bucket follows the number of slots that share it and its size in bytes.
BUCKET_HEADER_FORMAT = "<BH"
BUCKET_HEADER_BYTES = 3


class Translator:
    """Translate message keys into one language."""

    def __init__(
        self, catalogs: list[Catalog], messages: Mapping[str, Template] | None = None
    ) -> None:
        """Search `messages`, such as a custom game's, first, and then `catalogs` in order."""
        self.catalogs = catalogs
        self._messages = messages or {}

    def find_template(self, message_key: str, key_prefix: str = "") -> Template | None:
        """Return the template of `key_prefix + message_key`, or None if there is none."""
        if self._messages and key_prefix + message_key in self._messages:
            return self._messages[key_prefix + message_key]
        key_hash = pack("<I", crc32(message_key.encode(), crc32(key_prefix.encode())))
        slot = key_hash[0] % CATALOG_SLOT_COUNT
        for catalog in self.catalogs:
            bucket = catalog[slot]
            hashes_end = 4 + 4 * bucket[0]
            hash_offset = bucket.find(key_hash, 4, hashes_end)
            if not hash_offset & 3:  # a match is aligned to 4 bytes, and -1 (no match) is not
                start, end = unpack_from("<HH", bucket, hashes_end + hash_offset // 2 - 2)
                return str(bucket[start:end], "utf-8")
        return None

    def translate(self, message_key: str, *arguments: str | int) -> str:
        """Return the message for `message_key`, with `arguments` in place of {0}, {1} and so on."""
        return self._format_template(message_key, self.find_template(message_key), arguments)

    def translate_phrase(
        self, phrase: str, player_names: Sequence[str] = (), key_prefix: str = ""
    ) -> str:
        """Translate a `phrase` of the scoring package. `player_names` is indexed by seat.

        A phrase is a number ("12"), a seat ("@2"), or a message key with any arguments after
        colons ("matadors:3"). The template under `key_prefix` is preferred if there is one.
        """
        # Digits and "-" sort before "@", and message keys, which start with a letter, after it.
        if phrase < "A" and ":" not in phrase:
            if phrase >= "@":
                return player_names[int(phrase[1:])]
            return phrase
        message_key = phrase
        arguments = []
        if ":" in phrase:
            message_key, *raw_arguments = phrase.split(":")
            for raw_argument in raw_arguments:
                if raw_argument < "@":
                    arguments.append(int(raw_argument))
                else:
                    arguments.append(self.translate_phrase(raw_argument, player_names))
        template = self.find_template(message_key, key_prefix)
        if template is None and key_prefix:
            template = self.find_template(message_key)
        return self._format_template(message_key, template, arguments)

    def translate_label(self, phrase: str, player_names: Sequence[str] = ()) -> str:
        """Translate `phrase` in its short form, for a key. Only this form has soft hyphens."""
        return self.translate_phrase(phrase, player_names, "key.")

    def _format_template(
        self, message_key: str, template: Template | None, arguments: Sequence[str | int]
    ) -> str:
        """Fill in `template`. In "singular|plural", the last integer argument selects the form."""
        if template is None:
            # A ledger from another release may contain keys that this one has no message for.
            return " ".join(["‹%s›" % message_key] + [str(argument) for argument in arguments])
        if isinstance(template, tuple):
            shared_key, last_argument = template
            return self.translate(shared_key, *(list(arguments) + [last_argument]))
        if not arguments:
            return template
        if "|" in template:
            counts = [argument for argument in arguments if isinstance(argument, int)]
            is_singular = counts and counts[-1] == 1
            template = template.split("|")[0 if is_singular else -1]
        return template.format(*arguments)
