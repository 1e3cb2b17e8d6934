"""What a list says of each result, kept as JSON: a third of a dict's memory, and ready for the API's reply."""

import numpy as np
import orjson

from recommender.catalogs import Catalog
from recommender.learning.arrays import NO_ROWS, Array
from recommender.learning.items import Items

KEPT, READ_AHEAD = 250_000, 200


class Cards:
    def __init__(self, catalog: Catalog, items: Items) -> None:
        self.catalog, self.items = catalog, items
        self.by_row = np.full(len(items), b"", object)
        self.read = self.next_row = 0

    def of(self, rows: Array) -> list[bytes]:
        """Each row's card, which is empty if its record has just been deleted."""
        cards: list[bytes] = self.by_row[rows].tolist()
        if all(cards):
            return cards
        if self.read > KEPT:
            self.by_row[:], self.read = b"", 0
        wanted = np.union1d(rows, self._ahead())
        wanted = wanted[~self.by_row[wanted].astype(bool)]
        for id, card in self.catalog.cards(self.items.ids[wanted].tolist()):
            # orjson's own bytes hold on to 4 KB each.
            self.by_row[self.items.row_of_id[id]] = bytes(memoryview(orjson.dumps(card)))
        self.read += len(wanted)
        return self.by_row[rows].tolist()

    def _ahead(self) -> Array:
        """Nearly every list would miss a card for hours. Reading all at once would hold up one list for seconds."""
        if len(self.items) > KEPT:
            return NO_ROWS
        rows = np.arange(self.next_row, min(self.next_row + READ_AHEAD, len(self.items)))
        self.next_row += len(rows)
        return rows[self.items.live[rows]]

    def update(self, rows: Array) -> None:
        """Forget the cards of records that were added or edited."""
        if added := len(self.items) - len(self.by_row):
            self.by_row = np.append(self.by_row, np.full(added, b"", object))
        self.read -= int(np.count_nonzero(self.by_row[rows]))
        self.by_row[rows] = b""
