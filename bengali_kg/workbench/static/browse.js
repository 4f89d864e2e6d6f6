// Searching, a synset's own page, and placing a new word.

import { call } from "./api.js";
import { button, el, field, fill, form, select } from "./dom.js";
import { editForm, posOptions } from "./editing.js";
import { language, t } from "./labels.js";
import { card, line, searchBox, spaced } from "./synsets.js";

const FEWEST_PLACES = 3, LEAST = 0.05; // further places need that confidence

export function showBrowse(main, go) {
  const roots = async () => (await call("roots"))?.synsets ?? [];
  fill(main, el("div", { class: "cards" },
    el("section", {}, el("h2", {}, t("search")), searchBox((synset) => el("li", {}, line(synset)), roots)),
    el("section", {}, el("h2", {}, t("new_word_title")), placer(go))));
  main.querySelector("input").focus();
}

function placer(go) {
  const results = el("div", { "aria-live": "polite" });

  async function take(place, { word, gloss }) {
    const cells = place.action === "join"
      ? { edit: "add word", head_id: String(place.synset_id), word }
      : { edit: "add synset", tail_id: String(place.synset_id), relation: place.relation, pos: place.pos, word, gloss };
    const answer = await call("judge", { cells: { ...cells, verdict: "accept" } });
    if (answer) go(`/synset/${answer.synset_id}`);
  }

  async function find(cells) {
    fill(results, el("p", { class: "soft" }, t("placing")));
    const places = (await call("places", { cells }))?.places ?? [];
    fill(results, el("ul", { class: "list" }, places.filter(({ confidence }, place) => place < FEWEST_PLACES || confidence >= LEAST).map((place) => el("li", {},
      el("span", { class: "soft" }, place.confidence.toFixed(2), el("br"), place.action === "join" ? t("joins") : place.reads),
      line(place.synset, el("div", { class: "soft", lang: "en" }, spaced(place.evidence))),
      button(t(place.action), () => take(place, cells))))));
  }

  return [
    form(find,
      field(t("word"), el("input", { name: "word", required: true, size: 14 })),
      field(t("pos"), select("pos", [["", t("any")], ...posOptions()])),
      field(t("gloss"), el("input", { name: "gloss" })),
      el("button", {}, t("find_places"))),
    results,
  ];
}

export async function showSynset(main, synset_id, about, go, signal, wasSaved = false) {
  const synset = await call("synset", { synset_id });
  if (signal.aborted) return;
  if (!synset) return fill(main);

  async function change(what, body) {
    if (await call(what, body)) await showSynset(main, synset_id, about, go, signal, true);
  }
  const judge = (cells, verdict) => change("judge", { cells: { ...cells, verdict } });
  const proposals = synset.proposals.map(({ sentence, evidence, confidence, cells }) => el("li", {},
    el("span", { class: "soft" }, confidence.toFixed(2)),
    el("div", {}, spaced(sentence), el("div", { class: "soft", lang: "en" }, spaced(evidence))),
    button(t("accept"), () => judge(cells, "accept"), { class: "yes" }),
    button(t("reject"), () => judge(cells, "reject"), { class: "no" })));
  const history = synset.history.map((past) => el("li", {},
    el("div", { class: past.withdrawn && "withdrawn" }, `${t(past.verdict)}: ${spaced(past.sentence)}`,
      el("div", { class: "soft" }, [past.reviewer, new Date(past.time).toLocaleString(language), past.note].filter(Boolean).join(" · "))),
    !past.withdrawn && past.reviewer.toLowerCase() === about.reviewer.toLowerCase() && button(t("undo"), () => change("undo", { keys: [past.key] }))));
  const section = (title, items) => items.length > 0 && [el("h2", {}, t(title)), el("ul", { class: "list" }, items)];

  document.title = `${spaced(synset.words[0] ?? String(synset_id))} · bengali-kg`;
  fill(main,
    wasSaved && el("p", { class: "soft", role: "status" }, t("saved")),
    card(synset),
    el("h2", {}, t("edit")), editForm(synset, about.relations, (cells) => judge(cells, "accept")),
    section("proposals", proposals),
    section("history", history));
  main.focus({ preventScroll: true });
}
