"""Time the admin's pages and the roll-up on a large generated site: python -m benchmarks.admin [LISTINGS]."""

import re
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import requests

from benchmarks.sites import Site

FILL = [
    """INSERT INTO listings_listing (key, title, description, offer, price, currency, property_type, area, energy_class,
        amenities, address, neighbourhood, city, postcode, photos, agent_email, latitude, longitude, attributes, source,
        edited_fields, status, translations, hide_address)
    SELECT 'h' || n, 'Flat ' || n, repeat('A bright and quiet home. ', 12), 'sale', 100000 + n, 'EUR', 'Flat',
        20 + n % 120, 'D', '{{Lift}}', n || ' Long Street', 'Quarter ' || n % 200, 'Town', '', '{{}}',
        'agent' || n % 100 || '@example.com', 48 + random(), 2 + random(), jsonb_build_object('floor', n % 7), '',
        '{{}}', 'live', '{{}}', false
    FROM generate_series(1, {count}) n""",
    # Today's lists, ten for each listing, with ids that start with the time.
    """INSERT INTO recommender_servedlist (id, visitor, scenario_id, variant, items, milliseconds)
    SELECT (lpad(to_hex((extract(epoch FROM now()) * 1000)::bigint), 12, '0') || lpad(to_hex(n), 20, '0'))::uuid,
        md5((n / 10)::text)::uuid, (SELECT min(id) FROM recommender_scenario WHERE catalog = 'listings'), 'a',
        ARRAY(SELECT 1 + (n::bigint * 7919 + k * 104729) % {count} FROM generate_series(1, 8) k), random() * 5
    FROM generate_series(1, 10 * {count}) n""",
    # Two events a list, of which one in ten is a click on it.
    """INSERT INTO recommender_event (visitor, catalog, item, type, time, served_list)
    SELECT visitor, 'listings', items[k], 'view', time, CASE WHEN random() < 0.1 THEN id END
    FROM recommender_servedlist, generate_series(1, 2) k""",
    "VACUUM ANALYZE",
]
PAGES = [
    "",
    "listings/listing/",
    "listings/listing/?q=quiet",
    "listings/listing/?q=agent7@example.com",
    "listings/listing/?q=nowhere",
    "listings/listing/?o=5",
    "listings/listing/?lacks=position",
    "listings/listing/500/change/",
    "foundation/attribute/",
    "recommender/scenario/{scenario}/change/",
    "recommender/scenario/inspector/?scenario={scenario}&seen=view:h1&seen=view:h2",
    "recommender/scenario/inspector/?scenario={scenario}&sample=1",
]
ROLL_UP = """
import time
from recommender.rollups import roll_up
started = time.perf_counter()
roll_up()
print(f"{time.perf_counter() - started:.1f}")
"""


def signed_in(site: Site) -> requests.Session:
    site.python("User.objects.create_superuser('timer', password='timer')")
    session, login = requests.Session(), f"{site.url}/admin/login/"
    token = re.findall(r'csrfmiddlewaretoken" value="(\w+)', session.get(login).text)[0]
    session.post(login, {"username": "timer", "password": "timer", "csrfmiddlewaretoken": token})
    return session


def main(count: int) -> None:
    with TemporaryDirectory() as folder:
        site = Site(Path(folder, "site"), HEREABOUTS_WEB_WORKERS="1")
        site.run("migrate")
        with site.running("web"):
            for statement in FILL:
                site.sql(statement.format(count=count))
            site.python("Attribute.objects.create(catalog='listings', name='floor')")
            print(f"{count:,} listings, {10 * count:,} lists today, {20 * count:,} events")
            print(f"{site.python(ROLL_UP):>6} s   roll-up")
            [(scenario,)] = site.sql("SELECT min(id) FROM recommender_scenario WHERE catalog = 'listings'")
            session = signed_in(site)
            for page in PAGES:
                seconds = []
                for _ in range(6):
                    started = time.perf_counter()
                    reply = session.get(f"{site.url}/admin/{page.format(scenario=scenario)}")
                    seconds.append(time.perf_counter() - started)
                    assert reply.ok and "login" not in reply.url, page
                print(f"{1000 * median(seconds[1:]):6.0f} ms  /admin/{page} (first: {1000 * seconds[0]:.0f})")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
