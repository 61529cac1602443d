"""A catalog that stays on flash. The menus use these, since they have no heap to spare."""

from array import array
from struct import unpack

from spadille.i18n.translator import BUCKET_HEADER_BYTES, BUCKET_HEADER_FORMAT, CATALOG_SLOT_COUNT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO


class FlashCatalog:
    """Reads a slot's bucket at each lookup, which takes the chip about a millisecond."""

    def __init__(self, asset: BinaryIO) -> None:
        """Locate the buckets of `asset`, which must not be compressed."""
        self._asset = asset
        self._bucket_offsets = array("H")
        self._bucket_sizes = array("H")
        offset = 0
        while len(self._bucket_offsets) < CATALOG_SLOT_COUNT:
            asset.seek(offset)
            slot_count, bucket_bytes = unpack(BUCKET_HEADER_FORMAT, asset.read(BUCKET_HEADER_BYTES))
            offset += BUCKET_HEADER_BYTES
            for _ in range(slot_count):
                self._bucket_offsets.append(offset)
                self._bucket_sizes.append(bucket_bytes)
            offset += bucket_bytes

    def __getitem__(self, slot: int) -> bytes:
        self._asset.seek(self._bucket_offsets[slot])
        return self._asset.read(self._bucket_sizes[slot])
