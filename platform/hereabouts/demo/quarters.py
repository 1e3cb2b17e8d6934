"""Where the generated things stand. Positions are real; prices are round guesses."""

from dataclasses import dataclass
from random import Random

# Euros a square metre, by arrondissement.
LEVELS = dict(
    enumerate(
        [
            *(12_600, 11_400, 11_900, 12_800, 11_900, 14_700, 14_100, 12_000, 10_700, 9_300),
            *(9_900, 9_100, 8_700, 9_400, 9_500, 10_900, 10_200, 8_800, 7_900, 8_200),
        ],
        start=1,
    )
)


@dataclass(frozen=True)
class Quarter:
    name: str
    arrondissement: int
    latitude: float
    longitude: float

    @property
    def price_level(self) -> int:
        return LEVELS[self.arrondissement]

    def spot(self, chance: Random) -> dict[str, float]:
        """A position within a few streets of the centre."""
        return {
            "latitude": round(self.latitude + chance.triangular(-0.004, 0.004), 5),
            "longitude": round(self.longitude + chance.triangular(-0.007, 0.007), 5),
        }


QUARTERS = [
    Quarter("Les Halles", 1, 48.8628, 2.3450),
    Quarter("Montorgueil", 2, 48.8672, 2.3470),
    Quarter("Haut-Marais", 3, 48.8632, 2.3610),
    Quarter("Le Marais", 4, 48.8575, 2.3590),
    Quarter("Quartier latin", 5, 48.8480, 2.3470),
    Quarter("Mouffetard", 5, 48.8412, 2.3490),
    Quarter("Saint-Germain-des-Prés", 6, 48.8532, 2.3330),
    Quarter("Gros-Caillou", 7, 48.8578, 2.3050),
    Quarter("Europe", 8, 48.8780, 2.3170),
    Quarter("Saint-Georges", 9, 48.8785, 2.3380),
    Quarter("Canal Saint-Martin", 10, 48.8725, 2.3620),
    Quarter("Oberkampf", 11, 48.8650, 2.3760),
    Quarter("Bastille", 11, 48.8555, 2.3770),
    Quarter("Aligre", 12, 48.8485, 2.3810),
    Quarter("Picpus", 12, 48.8420, 2.3990),
    Quarter("Butte-aux-Cailles", 13, 48.8275, 2.3500),
    Quarter("Montparnasse", 14, 48.8365, 2.3290),
    Quarter("Alésia", 14, 48.8285, 2.3260),
    Quarter("Grenelle", 15, 48.8465, 2.2950),
    Quarter("Vaugirard", 15, 48.8385, 2.3010),
    Quarter("Passy", 16, 48.8590, 2.2775),
    Quarter("Auteuil", 16, 48.8480, 2.2650),
    Quarter("Batignolles", 17, 48.8865, 2.3200),
    Quarter("Ternes", 17, 48.8805, 2.2940),
    Quarter("Montmartre", 18, 48.8885, 2.3380),
    Quarter("Buttes-Chaumont", 19, 48.8845, 2.3770),
    Quarter("Belleville", 20, 48.8725, 2.3890),
    Quarter("Gambetta", 20, 48.8655, 2.4020),
]
