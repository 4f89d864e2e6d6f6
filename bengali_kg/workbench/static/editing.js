// The form with which any edit is made to a synset.

import { button, el, field, fill, form, select } from "./dom.js";
import { t } from "./labels.js";
import { pickSynset, spaced, wordsOf } from "./synsets.js";

export const posOptions = () => ["noun", "verb", "adjective", "adverb"].map((pos) => [pos, t(pos)]);

/** It calls `save` with the cells that a sheet would have for the edit. */
export function editForm(synset, relations, save) {
  const text = (name, label, value = "", required = true) => field(t(label), el("input", { name, value, required }));
  const ownWord = () => field(t("word"), select("word", synset.words.map((word) => [word, spaced(word)])));
  const pos = () => field(t("pos"), select("pos", posOptions(), synset.pos));
  const links = synset.links.flatMap(({ relation, reads, some }) => some.map(({ id, name }) => [`${relation} ${id}`, `${reads} ${spaced(name)}`]));
  const ownLink = () => field(t("link"), select("link", links, links.find(([link]) => link.startsWith("hypernymy"))?.[0]));
  const edits = !synset.words.length ? { translate_synset: () => [text("word", "words"), pos(), text("gloss", "gloss", "", false)] } : {
    add_word: () => text("word", "word"),
    remove_word: ownWord,
    respell_word: () => [ownWord(), text("new_word", "new_spelling")],
    add_link: () => [field(t("relation"), select("relation", relations.map((name) => [name, t(name)]), "hypernymy")), target("tail_id")],
    remove_link: ownLink,
    move_link: () => [ownLink(), target("new_tail_id")],
    add_synset: () => [text("word", "words"), text("gloss", "gloss", "", false)],
    change_gloss: () => text("gloss", "gloss", synset.gloss),
    change_pos: pos,
  };

  function submit({ link, ...cells }) {
    if (link) [cells.relation, cells.tail_id] = link.split(" ");
    save({ ...cells, [cells.edit === "add_synset" ? "tail_id" : "head_id"]: String(synset.id) });
  }

  const kind = select("edit", Object.keys(edits).map((name) => [name, t(name)]));
  const fields = el("span", { class: "row" }, edits[kind.value]());
  kind.addEventListener("change", () => fill(fields, edits[kind.value]()));
  return form(submit, field(t("kind"), kind), fields, text("note", "note", "", false), el("button", { class: "yes" }, t("save")));
}

function target(name) {
  const chosen = el("input", { type: "hidden", name });
  const choose = button(t("choose_synset"), async () => {
    const synset = await pickSynset();
    if (synset) [chosen.value, choose.textContent] = [synset.id, wordsOf(synset)];
  });
  return [chosen, field(t("target"), choose)];
}
