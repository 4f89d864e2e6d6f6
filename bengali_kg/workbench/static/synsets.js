// Showing synsets, and finding one.

import { call } from "./api.js";
import { button, el, fill, joined } from "./dom.js";
import { t } from "./labels.js";

const PARALLEL_WORDS = 20;

export const spaced = (text) => text.replaceAll("_", " ");
export const linkTo = ({ id, name }) => el("a", { href: `/synset/${id}` }, spaced(name));
export const wordsOf = (synset) => spaced(synset.words.join(", ")) || t("untranslated");
export const some = ({ some, more }) => [joined(some.map(linkTo), " · "), more > 0 && ` ${t("and_more", { more })}`];
const parallelOf = (words) => spaced(words.slice(0, PARALLEL_WORDS).join(", "));

/** With its place in the hierarchy. */
export function card(synset, role = "") {
  const rows = [
    ...Object.entries(synset.parallel).map(([language, words]) => [t(language), parallelOf(words)]),
    synset.path.length > 0 && [t("path"), joined(synset.path.map(linkTo), " › ")],
    synset.siblings.some.length > 0 && [t("siblings"), some(synset.siblings)],
    !synset.links && synset.children.some.length > 0 && [t("children"), some(synset.children)],
    ...(synset.links ?? []).map((links) => [links.reads, some(links)]),
  ];
  return el("section", { class: "card" },
    el("small", {}, role && `${role} · `, t(synset.pos), " · ", linkTo({ id: synset.id, name: String(synset.id) })),
    el("h3", {}, wordsOf(synset)),
    synset.gloss && el("p", {}, synset.gloss),
    el("dl", {}, rows.filter(Boolean).map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)])));
}

/** In a line or two, for a list. */
export function line(synset, ...more) {
  const parent = synset.path[0] && `${t("under")} ${spaced(synset.path[0].name)}`;
  const details = [t(synset.pos), parent, synset.gloss, ...Object.values(synset.parallel).map((words) => parallelOf(words.slice(0, 4)))];
  return el("div", {}, linkTo({ id: synset.id, name: wordsOf(synset) }), el("div", { class: "soft" }, details.filter(Boolean).join(" · ")), more);
}

/** A field that searches as one types. `row` makes a list item of a synset, and `empty` gives those shown at first. */
export function searchBox(row, empty = async () => []) {
  const results = el("ul", { class: "list" });
  const input = el("input", { type: "search", placeholder: t("search_hint"), "aria-label": t("search"), autofocus: true, oninput: search, onkeydown });
  const controls = () => [...results.querySelectorAll("li > :first-child:is(button), li > :first-child a")];
  let searching;

  function search() {
    const text = input.value;
    searching = (text.trim() ? call("search", { text }).then((answer) => answer?.synsets ?? []) : empty()).then((synsets) => {
      if (input.value !== text) return; // a later search is on its way
      fill(results, synsets.map(row), text.trim() && !synsets.length && el("li", {}, t("no_match")));
    });
  }

  async function onkeydown(event) {
    if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      await searching;
      controls()[0]?.click();
    }
  }

  function step(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    (controls()[controls().indexOf(document.activeElement) + by] ?? input).focus();
  }

  search();
  return el("div", { onkeydown: step }, input, results);
}

/** Asks for a synset. It gives null if the reviewer thinks better of it. */
export function pickSynset() {
  const { promise, resolve } = Promise.withResolvers();
  const pick = (synset) => () => {
    resolve(synset);
    dialog.close();
  };
  const box = searchBox((synset) => el("li", {}, button(t("choose"), pick(synset)), line(synset)));
  const onkeydown = (event) => event.key === "Escape" && dialog.close();
  const dialog = el("dialog", { "aria-label": t("search"), onkeydown }, box, button(t("cancel"), () => dialog.close()));
  dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(null);
  });
  document.body.append(dialog);
  dialog.showModal();
  return promise;
}
