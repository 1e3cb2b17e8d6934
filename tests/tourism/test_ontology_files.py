import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tourism.models import PlaceClass
from tourism.ontology import store

pytestmark = pytest.mark.django_db
CORE = "https://www.datatourisme.gouv.fr/ontology/core#"
PREFIXES = f"""@prefix : <{CORE}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix h: <urn:hereabouts:ontology:> .
:Museum rdfs:subClassOf :PlaceOfInterest .
"""


@pytest.fixture
def load(tmp_path):
    def load(text, name="ontology.ttl", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return call("import_ontology", tmp_path / name)

    return load


def call(*arguments):
    call_command(*arguments, stdout=(out := StringIO()))
    return out.getvalue()


def everything():
    nodes = {
        n.name: (n.label, set(n.parents), n.kind, n.setting, n.interest, n.relevance) for n in store.stored_nodes()
    }
    return nodes, store.current().terms


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_new_class_inherits_from_the_known_ones_and_a_second_import_adds_nothing(load, encoding):
    text = f"""{PREFIXES} <{CORE}> owl:imports <http://127.0.0.1:9/other.owl> .
        :Ecomuseum rdfs:subClassOf :Museum, [a owl:Restriction] ; rdfs:label "Écomusée"@fr, "Eco museum"@en .
        :Concert rdfs:subClassOf :Event ."""
    assert load(text, encoding=encoding) == "2 classes under PlaceOfInterest: 1 new, 1 already known.\n"
    new = store.class_of(["https://www.datatourisme.fr/ontology/core#Ecomuseum"])
    assert (new.label, new.kind, new.setting) == ("Eco museum", "culture", "indoor")
    assert store.current().nodes["Museum"].parents == ("CulturalSite",)
    assert store.current().nodes["Museum"].relevance["afternoon"] == 1.518
    assert "0 new" in load(text)


@pytest.mark.parametrize(("format", "name"), [("turtle", "o.ttl"), ("json-ld", "o.jsonld"), ("xml", "o.rdf")])
def test_an_export_restores_everything(load, format, name):
    before, text = everything(), call("export_ontology", f"--format={format}")
    PlaceClass.objects.all().delete()
    load(text, name)
    assert everything() == before


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (PREFIXES + ":CulturalSite rdfs:subClassOf :Museum .", "o.ttl", "under itself"),
        (PREFIXES + ":Museum h:rainy 3 .", "o.ttl", "Museum: a relevance must be"),
        (PREFIXES + ':Museum h:setting "underwater" .', "o.ttl", "not a valid choice"),
        (PREFIXES + ":Museum rdfs:label", "o.ttl", "not valid turtle"),
        ("", "o.ttl", "no class under PlaceOfInterest"),
        (json.dumps([{"@context": ["http://127.0.0.1:9/context"]}]), "o.jsonld", "links are not followed"),
        ("name,parent", "o.csv", "must end in"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_changes_nothing(load, text, name, cause):
    before = everything()
    with pytest.raises(CommandError, match=cause):
        load(text, name)
    assert everything() == before
