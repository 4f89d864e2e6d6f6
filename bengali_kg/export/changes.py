"""The list of changes, for those who keep the wordnet."""

from pathlib import Path

from bengali_kg.base.files import replace_text
from bengali_kg.base.text import visible
from bengali_kg.editing.edits import Kind
from bengali_kg.editing.rows import credit, description, settled_edits
from bengali_kg.editing.settlement import Settlement
from bengali_kg.warehouse.artifacts import Artifact
from bengali_kg.wordnet.sample import SAMPLE_NOTICE

FILE = "changes.txt"
HEADINGS = {
    Kind.ADD_SYNSET: "New synsets, under ids of our own",
    Kind.TRANSLATE_SYNSET: "Synsets to translate",
    Kind.ADD_WORD: "Words to add",
    Kind.RESPELL_WORD: "Words to respell",
    Kind.REMOVE_WORD: "Words to remove",
    Kind.CHANGE_GLOSS: "Glosses",
    Kind.CHANGE_POS: "Parts of speech",
    Kind.ADD_LINK: "Links to add",
    Kind.MOVE_LINK: "Links to move",
    Kind.REMOVE_LINK: "Links to remove",
    Kind.ADD_INVERSE: "Missing inverses",
}


def write_changes(folder: Path, source: Artifact, settlement: Settlement) -> Path:
    """Every edit that stands and that the keepers' own wordnet lacks."""
    items: dict[Kind, list[str]] = {kind: [] for kind in HEADINGS}
    base = settlement.base
    for edit, opinions in settled_edits(settlement):
        first, effects, by = opinions[0], opinions[0].effects(), credit(settlement, opinions)
        if first.status != "flagged" and settlement.wordnet.has(effects) and (first.amends or not base.has(effects)):
            relation = f" [{edit.relation}]" if edit.relation else ""
            note = f" Note: {' '.join(by['note'].split())}" if by["note"] else ""
            signed = f"{', '.join(by['reviewers'])}, {by['time']:%Y-%m-%d}."
            items[edit.kind].append(f"- {description(edit, first)}{relation}\n  {signed}{note}")

    opening = [f"Changes that reviewers propose for the {source.facts['language'].title()} wordnet"]
    opening += [SAMPLE_NOTICE] if source.facts["data"] == "sample" else []
    opening += ["A number in brackets is a synset's id." if any(items.values()) else "This warehouse's log has none."]
    if base is not settlement.release:
        opening += ["The source was itself an export. Its own list has any changes from other logs."]
    parts = [opening, *([f"{HEADINGS[kind]} ({len(own):,})", *own] for kind, own in items.items() if own)]
    # The BOM tells older editors that this is UTF-8.
    replace_text(folder / FILE, "\ufeff" + visible("\n\n".join(map("\n".join, parts))) + "\n")
    return folder / FILE
