"""`bengali-kg suggest`: a word's senses with their links and proposals, or a place for a new word."""

from collections.abc import Sequence
from typing import Any

from rich.console import Console
from rich.padding import Padding

from bengali_kg.base.errors import UserError
from bengali_kg.cli.output import plain_console
from bengali_kg.review.synsets import Entry, Wordnet
from bengali_kg.warehouse.api import Warehouse
from bengali_kg.warehouse.store import DECISIONS
from bengali_kg.warehouse.views import connect, holds_sample
from bengali_kg.wordnet.sample import SAMPLE_NOTICE
from bengali_kg.wordnet.wording import reads

LINKS_SHOWN = 8
LEAST_TO_JOIN = 0.2
MAX_LENGTH = 1000
MEANING = (
    "A link's number is the chance that such a proposal recovers a link that was hidden from the ranker, and a word's "
    "the chance that a reviewer accepts it."
)
BEHIND = "These proposals are from before the last verdicts. `bengali-kg run` renews them."

Proposal = tuple[
    str | None, int, float, str
]  # the relation or, to join a synset, none; the synset, confidence, evidence


def print_suggestions(warehouse: Warehouse, word: str, pos: str | None, gloss: str | None) -> None:
    if not any(map(str.isalnum, word)) or len(word + (gloss or "")) > MAX_LENGTH:
        raise UserError(f"Give a word that has a letter in it. With its gloss, it may have {MAX_LENGTH:,} characters.")
    console, current = plain_console(), warehouse.store().current()
    is_behind = current.one("suggestions").facts.get(DECISIONS) != current.one(DECISIONS).digest
    with connect(warehouse.store()) as connection:
        wordnet = Wordnet(connection)
        known, spellings = wordnet.senses(word), wordnet.other_spellings(word)
        senses = [] if gloss else [sense for sense in known if pos in (None, sense.pos)]
        lemmas = {} if known else wordnet.lemmas(word)
        if lemmas:
            console.print(f"{word} looks like a form of {' or '.join(lemmas)}.")
        if spellings:
            console.print(f"The wordnet {'also has' if known else 'has'} the spelling {' and '.join(spellings)}.")
        if lemmas and not (pos or gloss):
            console.print("If it is a word of its own, give --pos or --gloss to place it.\n", style="dim")
            senses = [sense for of_lemma in lemmas.values() for sense in of_lemma]
        for sense in senses:
            _print_sense(console, wordnet, sense)
        if senses:
            _print_other_senses(console, wordnet, word)
        else:
            _print_new(console, warehouse, wordnet, word, pos, gloss, named=[*lemmas, *spellings])
    if is_behind and warehouse.store().decisions_log.exists():
        console.print(BEHIND, style="yellow")
    console.print(MEANING, *([SAMPLE_NOTICE] if holds_sample(current) else []), style="dim")


def _print_sense(console: Console, wordnet: Wordnet, sense: Entry) -> None:
    console.print(f"{', '.join(sense.words)} ({sense.synset_id}, {sense.pos})", style="bold")
    lines = [sense.gloss] if sense.gloss else []
    for name, tails in wordnet.links(sense.synset_id).items():
        more = f" and {len(tails) - LINKS_SHOWN:,} more" if tails[LINKS_SHOWN:] else ""
        lines.append(f"{name}: {', '.join(str(wordnet.entries[tail]) for tail in tails[:LINKS_SHOWN])}{more}")
    for line in lines:
        console.print(Padding.indent(line, 2))
    sql = "SELECT relation, tail_id, confidence, evidence FROM suggestions WHERE head_id = ? ORDER BY 3 DESC, rank"
    _print_proposals(console, wordnet, wordnet.connection.execute(sql, [sense.synset_id]).fetchall())


def _print_other_senses(console: Console, wordnet: Wordnet, word: str) -> None:
    sql = """
        SELECT NULL, synset_id, confidence, evidence FROM word_suggestions SEMI JOIN edited_synsets USING (synset_id)
        WHERE lookup_key(word) = lookup_key(?) ORDER BY rank
    """
    if proposals := wordnet.connection.execute(sql, [word]).fetchall():
        console.print(f"{word}, in another synset", style="bold")
        _print_proposals(console, wordnet, proposals)


def _print_new(
    console: Console,
    warehouse: Warehouse,
    wordnet: Wordnet,
    word: str,
    pos: str | None,
    gloss: str | None,
    named: list[str],
) -> None:
    from bengali_kg.lexicons.asked import Asked
    from bengali_kg.pipeline.placing import place

    if known := wordnet.senses(word):
        console.print(f"The wordnet has this word in: {', '.join(f'{sense} {sense.pos}' for sense in known)}")
    elif near := [match for match in wordnet.near_matches(word) if match not in named]:
        console.print(f"Near matches in the wordnet: {', '.join(near)}")
    store = warehouse.store()
    found = place(store, [Asked(word, pos, gloss)], may_join=bool(store.current().all("word_suggestions"))).to_pylist()
    joins = [row for row in found if row["action"] == "join" and row["confidence"] >= LEAST_TO_JOIN]
    attachments = [row for row in found if row["action"] == "attach"]
    if joins:
        console.print(f"{word}, in a synset that the wordnet has", style="bold")
        _print_proposals(console, wordnet, list(map(_proposal, joins)))
    guessed = "" if pos else " (a guess; set it with --pos)"
    console.print(
        f"{word}, as a new {attachments[0]['pos'] + guessed if attachments else pos or 'synset'}", style="bold"
    )
    _print_proposals(console, wordnet, list(map(_proposal, attachments)))


def _proposal(row: dict[str, Any]) -> Proposal:
    return row["relation"], row["synset_id"], row["confidence"], row["evidence"]


def _print_proposals(console: Console, wordnet: Wordnet, proposals: Sequence[Proposal]) -> None:
    console.print("  Proposed:" if proposals else "  No proposals.", style="cyan")
    for name, tail_id, confidence, evidence in proposals:
        tail = wordnet.entries[tail_id]
        gloss = f": {tail.gloss}" if tail.gloss else ""
        said = f"{reads(name) if name else 'joins'} {', '.join(tail.words[:3])} ({tail_id}){gloss}"
        console.print(Padding.indent(f"{confidence:.2f}  {said}", 4))
        console.print(Padding.indent(evidence, 10), style="dim")
    console.print()
