"""The steps from a source to the folds."""

from bengali_kg.build.context import Build, table_code
from bengali_kg.errors import UserError
from bengali_kg.evaluation.folds import hold_out
from bengali_kg.evaluation.leak_free import hold_out_pairs
from bengali_kg.evaluation.leakage import measure_leakage
from bengali_kg.settings.layers import remember
from bengali_kg.warehouse import history
from bengali_kg.warehouse.artifacts import Artifact, Plan
from bengali_kg.wordnet.download import download
from bengali_kg.wordnet.findings import find_faults
from bengali_kg.wordnet.parse import parse_source
from bengali_kg.wordnet.release import read_release
from bengali_kg.wordnet.sample import is_sample
from bengali_kg.wordnet.sources import lasting_name, locate, public_name
from bengali_kg.wordnet.triples import stated_triples


def wordnet(build: Build) -> list[Artifact]:
    """The source and the tables parsed from it, published together: a bad release leaves the last good one in place."""
    store, language = build.store, build.settings.language
    _require_one_language(build)
    name = lasting_name(build.settings.source, store.root.parent)
    source = _source(build, name)
    tables = build.derive(["synsets", "senses", "edges", "foreign_edges", "rejected_rows"], parse_source, [source])
    with store.lock:
        history.append(store, "releases", [{"id": source.digest, "time": history.now(), **source.facts}])
        remember(store.root, source=name, language=language)
        return build.publish([source, *tables])


def triples(build: Build) -> list[Artifact]:
    return build.publish(build.derive(["triples"], stated_triples, build.inputs("senses", "edges")))


def folds(build: Build) -> list[Artifact]:
    inputs, size, seed = build.inputs("triples"), build.settings.test_size, build.settings.split_seed
    return build.publish(build.derive(["folds", "validation"], hold_out, inputs, size=size, seed=seed))


def edge_folds(build: Build) -> list[Artifact]:
    names, inputs = ["edge_folds", "edge_validation", "training_edges"], build.inputs("edges", "senses")
    return build.publish(build.derive(names, hold_out_pairs, inputs, seed=build.settings.split_seed))


def leakage(build: Build) -> list[Artifact]:
    inputs = build.inputs("senses", "edges", "triples", "folds", "edge_folds", "training_edges")
    return build.publish(build.derive(["leakage"], measure_leakage, inputs))


def findings(build: Build) -> list[Artifact]:
    return build.publish(build.derive(["findings"], find_faults, build.inputs("synsets", "edges", "foreign_edges")))


def _source(build: Build, name: str) -> Artifact:
    language, warn = build.settings.language, build.reporter.warn
    path = locate(name, lambda url: download(url, build.store.root / "downloads", warn))
    release = read_release(path, language)
    if release.skipped:
        warn(f"Skipped these files, which are not named as the layout has it: {', '.join(release.skipped)}.")
    data = "sample" if is_sample(release.files[f"synsets/all.{language}"]) else language
    facts = {"origin": public_name(name), "language": language, "data": data}
    plan = Plan("source", table_code(read_release.__module__), settings={"files": release.checksums(), **facts})
    return build.store.find(plan) or build.add(plan, release.lines(), **facts)


def _require_one_language(build: Build) -> None:
    for release in history.read_log(build.store, "releases"):
        if release["data"] != "sample" and release["language"] != build.settings.language:
            raise UserError(
                f"{build.store.root} holds {release['language'].title()}, and a warehouse keeps one language. "
                f"Leave out --language, or give {build.settings.language!r} a --warehouse of its own."
            )
