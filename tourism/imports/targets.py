"""The columns of places, and the headers by which exports know them."""

from foundation.imports import targets
from foundation.imports.columns import Column, Items, Website
from tourism.imports import datatourisme, geojson, openstreetmap
from tourism.models import Place

PLACES = targets.Target(
    "places",
    [
        targets.identifier("place id, poi id, venue id, reference, identifiant"),
        Column("name", "title, place name, venue name, nom, nombre, nome", required=True),
        *targets.position(required=True),
        # Commas part no categories: "Monuments, Parks and Gardens" is one.
        Items("category", "categories, categorie, categoria, kategorie, type", stored_as="categories", separators="|;"),
        Column("description", "desc, summary, descriptif, descripcion, beschreibung"),
        Column("address", "street address, full address, adresse, direccion, indirizzo"),
        Column("opening_hours", "hours, opening times, horaires, horario, offnungszeiten"),
        Website("website", "url, web, homepage, site web, site internet", minor=True),
        targets.photos(),
        *targets.offered(),
    ],
    model=Place,
    formats=[openstreetmap.FORMAT, datatourisme.ARCHIVE, geojson.FORMAT],
    layouts=[datatourisme.TABLE],
)
