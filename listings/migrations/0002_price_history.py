from django.db import migrations

# Prices in another currency, or for another kind of offer, cannot be compared, so the history then starts afresh.
TRIGGER = """
CREATE FUNCTION log_price_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF OLD.offer <> NEW.offer OR OLD.currency NOT IN ('', NEW.currency) THEN
        DELETE FROM listings_pricechange WHERE listing_id = NEW.id;
    ELSIF NEW.status = 'live' THEN
        INSERT INTO listings_pricechange (listing_id, before, after)
        VALUES (NEW.id, CASE WHEN OLD.status = 'live' THEN OLD.price END, NEW.price);
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER price_history AFTER UPDATE ON listings_listing FOR EACH ROW
WHEN ((OLD.price, OLD.status, OLD.offer) IS DISTINCT FROM (NEW.price, NEW.status, NEW.offer)
      OR OLD.currency NOT IN ('', NEW.currency))
EXECUTE FUNCTION log_price_change();
"""


class Migration(migrations.Migration):
    dependencies = [("listings", "0001_initial")]
    operations = [migrations.RunSQL([TRIGGER], "DROP FUNCTION log_price_change CASCADE")]
