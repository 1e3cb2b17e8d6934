"""The columns of listings and past sales, and the headers by which exports know them."""

from foundation.imports import targets
from foundation.imports.columns import Choice, Code, Column, Day, Email, Flag, Items, Moment, Number
from listings.imports import dvf, kyero, money, redfin
from listings.models import Listing, Sale

SQUARE_FOOT = 0.09290304
AREAS = dict.fromkeys(["m2", "sqm", "sq m", "square meters", "square metres", "qm"], 1.0)
AREAS |= dict.fromkeys(["sqft", "sq ft", "ft2", "sf", "square feet", "square foot"], SQUARE_FOOT)
AREAS |= dict.fromkeys(["acres", "acre", "ac"], 43_560 * SQUARE_FOOT) | dict.fromkeys(["ha", "hectares"], 10_000.0)
OFFERS = {
    "sale": "for sale, buy, sell, resale, vente, à vendre, venta, venda, vendita, kauf",
    "rent": "for rent, rental, to let, let, lease, location, à louer, alquiler, affitto, miete",
    "stay": "short term, short stay, holiday, holiday rental, vacation rental, nightly",
}
# A price by area says nothing new, and would hand the price to the model that is to estimate it.
PRICE_BY_AREA = r"(price|prix|precio|preis|[$€£]|eur|usd)[\s_(]*(/|per|par|au|por|pro)[\s_]*(m2|m²|sq|square|ft|area)"
PRICE_BY_AREA += r"|^(price|prix|precio)_(m2|sqm|sqft)$|^(ppsf|unit_?price)$"


def home_columns(price: str, *, price_required: bool) -> list[Column]:
    return [
        targets.identifier(
            "listing id, property id, sale id, reference, ref, reference number, mls, mls number, mls id, referencia"
        ),
        Column("title", "name, headline, listing title, titre, titulo, titel, titolo"),
        Column("description", "desc, public remarks, descriptif, descripcion, beschreibung, descrizione"),
        Choice("offer", "offer type, transaction type, operacion", options=OFFERS),
        money.Price(
            "price",
            f"{price}, prix, precio, preis, prezzo, preco",
            high=1e14 - 1,
            zero_is_unknown=True,
            units=money.UNITS,
            required=price_required,
        ),
        money.Currency("currency", "currency code, devise, moneda, wahrung"),
        Column("property_type", "home type, type de bien, tipo, objektart, type"),
        Number(
            "area",
            "living area, floor area, sqft living, surface habitable, surface, superficie, wohnflache, size, "
            "square feet, sqft, m2, sqm",
            zero_is_unknown=True,
            units=AREAS,
            minor=True,
        ),
        Number(
            "lot_area",
            "lot size, plot size, plot area, land area, plot, sqft lot, surface terrain, grundstucksflache",
            zero_is_unknown=True,
            units=AREAS,
            minor=True,
        ),
        Number(
            "bedrooms",
            "beds, bedroom, number of bedrooms, chambres, dormitorios, schlafzimmer",
            high=1000,
            decimals=0,
            units=dict.fromkeys(["bed", "beds", "bedroom", "bedrooms", "br"], 1),
            minor=True,
        ),
        Number(
            "bathrooms",
            "baths, bathroom, number of bathrooms, salles de bain, banos, badezimmer",
            high=1000,
            units=dict.fromkeys(["bath", "baths", "bathroom", "bathrooms", "ba"], 1),
            minor=True,
        ),
        Number("floors", "stories, storeys, number of floors", high=300, zero_is_unknown=True, minor=True),
        Number(
            "year_built",
            "yr built, construction year, year of construction, annee de construction, baujahr",
            low=800,
            high=2200,
            decimals=0,
            zero_is_unknown=True,
            minor=True,
        ),
        Column("energy_class", "energy rating, epc, epc rating, dpe, classe energie", minor=True),
        Items("amenities", "features, equipements, ausstattung", minor=True),
        Column("address", "street address, full address, street, adresse, direccion, indirizzo"),
        Column("neighbourhood", "neighborhood, quartier, barrio, stadtteil"),
        Column("city", "town, municipality, ville, commune, ciudad, stadt, ort, citta"),
        Code("postcode", "postal code, zip, zip code, zip or postal code, code postal, codigo postal, plz"),
        *targets.position(required=False),
        targets.photos(),
        Email("agent_email", "contact email", minor=True),
        Moment("listed_at", "listed, date listed, list date, listing date, listed on, published at, date added"),
    ]


LISTINGS = targets.Target(
    "listings",
    [
        *home_columns("asking price, list price, listing price, sale price", price_required=False),
        *targets.offered(),
        Flag("hide_address"),
    ],
    model=Listing,
    formats=[kyero.FORMAT],
    layouts=[redfin.LISTINGS],
    ignored=PRICE_BY_AREA,
    check=money.check_prices,
    complete_row=money.take_currency_from_price,
)
SALES = targets.Target(
    "sales",
    [
        *home_columns("sale price, sold price, close price, price paid", price_required=True),
        Day(
            "sold_at",
            "sold date, date sold, sale date, date of sale, close date, sold on, date de vente, date",
            required=True,
        ),
    ],
    model=Sale,
    layouts=[redfin.SALES, dvf.GEOLOCATED, dvf.RAW],
    ignored=rf"{PRICE_BY_AREA}|^(status|expires_at)$",
    check=money.check_prices,
    complete_row=money.take_currency_from_price,
)
