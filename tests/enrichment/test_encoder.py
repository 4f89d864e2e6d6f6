import pyarrow as pa
import pytest

from bengali_kg.base.errors import UserError
from bengali_kg.enrichment.links import encoder
from bengali_kg.enrichment.links.encoder import Encodings
from bengali_kg.enrichment.links.features import Features
from bengali_kg.enrichment.links.network import Network
from bengali_kg.enrichment.links.profiles import Heads, Profiles
from bengali_kg.enrichment.links.texts import Sources
from bengali_kg.warehouse.tables import TABLES
from bengali_kg.wordnet.links import edge_table

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = ["dog", "violin", "puppy", "cello"]
SYNSETS = pa.table(
    {"synset_id": range(4), "pos": ["noun"] * 4, "words": [[w] for w in WORDS], "gloss": pa.nulls(4, "str")}
)


def test_an_encoder_ties_words_that_share_no_letters_and_meets_each_once(tmp_path, monkeypatch):
    pytest.importorskip("sentence_transformers")
    Encodings.of(MODEL, SYNSETS).save(tmp_path)
    with pytest.raises(UserError, match="Can't load the encoder"):
        Encodings.of(str(tmp_path / "no/such/folder"), SYNSETS)

    monkeypatch.setattr(encoder, "_encode", lambda *_: pytest.fail("It was encoded before."))
    nothing = Sources(*(TABLES[name].schema.empty_table() for name in Sources._fields))
    profiles = Profiles.of(SYNSETS, nothing, Encodings.load(tmp_path))
    features = Features(profiles, Network.of(profiles, edge_table([(3, "hypernymy", 1)])), "hypernymy")
    [tails], [found], names = features.shortlists(Heads.of(profiles, profiles.index([2])))
    assert WORDS[profiles.ids[tails[found[:, names.index("encoder cosine")].argmax()]]] == "dog"
