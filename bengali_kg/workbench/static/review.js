// A queue, one proposal at a time.

import { call } from "./api.js";
import { button, el, field, fill, form, select } from "./dom.js";
import { posOptions } from "./editing.js";
import { language, t } from "./labels.js";
import { card, line, pickSynset, spaced } from "./synsets.js";

const GLANCE = 150; // milliseconds. An answer that comes sooner than this after its proposal was meant for the last one

export async function showQueue(main, name, about, signal) {
  const filters = Object.fromEntries(new URLSearchParams(location.search));
  const choice = { name, ...filters };
  const undoable = JSON.parse(sessionStorage[`undo ${name}`] ?? "[]");
  const [progress, desk, saved] = [el("div", { class: "row" }), el("div", { class: "desk" }), el("p", { class: "soft", role: "status" })];
  const note = el("input", { placeholder: `${t("note")} (N)`, "aria-label": t("note"), maxlength: 2000, onkeydown: leaveNote });
  const adjudicates = el("input", { type: "checkbox" });
  const answers = el("div", { class: "answers" });
  let item, isBusy = false, shownAt = 0;

  /** One call at a time, so that a double click or a held key answers once. */
  async function ask(what, body) {
    if (isBusy) return null;
    isBusy = true;
    const answer = await call(what, { choice, ...body });
    isBusy = false;
    if (answer) show(answer);
    return answer;
  }

  async function judge(verdict, better_target = "") {
    if (!item || performance.now() - shownAt < GLANCE) return;
    const { sentence, cells } = item;
    const answer = await ask("judge", { cells: { ...cells, verdict, note: note.value, better_target }, adjudicates: adjudicates.checked });
    if (!answer) return;
    if (answer.keys.length) remember(() => undoable.push(answer.keys));
    fill(saved, `${t("saved")}: ${t(better_target ? "moved_elsewhere" : verdict)} · ${spaced(sentence)}`);
  }

  async function undo() {
    if (undoable.length && (await ask("undo", { keys: undoable.at(-1) }))) {
      remember(() => undoable.pop());
      fill(saved, t("undone"));
    }
  }

  function remember(change) {
    change();
    sessionStorage[`undo ${name}`] = JSON.stringify(undoable.slice(-200));
  }

  /** A note on a skipped proposal is kept, as a doubt. */
  async function skip() {
    if (note.value.trim() && item) {
      if (!(await call("judge", { cells: { ...item.cells, note: note.value } }))) return;
    }
    await ask("next", { skip: true });
  }

  async function chooseTarget() {
    const synset = item?.takes_a_target && (await pickSynset());
    if (synset) await judge("", String(synset.id));
  }

  function leaveNote(event) {
    if ((event.key === "Enter" || event.key === "Escape") && !event.isComposing) main.focus();
  }

  // By the key's place and not its letter, so that they are the same on a Bengali layout.
  const actions = {
    KeyA: { label: "accept", act: () => judge("accept"), style: "yes", needs: "is_whole" },
    KeyR: { label: "reject", act: () => judge("reject"), style: "no", needs: "is_whole" },
    KeyS: { label: "skip", act: skip },
    KeyF: { label: "other_target", act: chooseTarget, needs: "takes_a_target" },
    KeyT: { label: "root", act: () => judge("root"), needs: "may_be_a_root" },
    KeyZ: { label: "undo", act: undo, always: true },
    KeyN: { act: () => note.focus() },
  };
  const offered = ({ needs, always }) => always || (item && (!needs || item[needs]));
  const pickRival = (rival) => rival && judge("", String(rival.synset.id));

  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.closest("input:not([type=checkbox]), select, dialog")) return;
    const action = actions[event.code], digit = event.code.match(/^(?:Digit|Numpad)([1-9])$/);
    if (action && offered(action)) action.act();
    else if (digit) pickRival(item?.rivals[digit[1] - 1]);
    else return;
    event.preventDefault();
  }

  function show(answer) {
    const { left, total } = answer;
    [item, shownAt, note.value] = [answer.item, performance.now(), ""];
    fill(progress, el("progress", { max: total || 1, value: total - left, "aria-label": t("progress") }), el("span", { class: "soft" }, t("left", { left, total })));
    fill(desk, item ? proposal(item, pickRival) : finished(left, () => ask("next", { restart: true })));
    const once = (act) => (event) => event.detail < 2 && act();
    const buttons = Object.entries(actions).filter(([, action]) => action.label && offered(action))
      .map(([code, { label, act, style }]) => button([t(label), el("kbd", {}, code.at(-1))], once(act), { class: style }));
    const overrule = item && name === "disputed" && about.may_adjudicate && el("label", { class: "tick" }, adjudicates, t("overrule"));
    fill(answers, el("div", { class: "row" }, buttons, item && note, overrule), saved);
    if (!main.contains(document.activeElement)) main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  const first = await ask("next");
  if (signal.aborted) return;
  fill(main, filterForm(name, filters, first?.labels ?? []), progress, desk, first && answers);
  main.focus({ preventScroll: true });
  addEventListener("keydown", onkeydown, { signal });
}

function proposal(item, pickRival) {
  const figures = [
    item.label && t(item.label),
    item.confidence != null && t("confidence_of", { confidence: Number(item.confidence.toFixed(2)) }),
    item.frequency > 0 && t("frequency_of", { frequency: Number(item.frequency.toPrecision(2)) }),
  ];
  const roles = item.cells.new_tail_id ? ["", t("proposed_parent"), t("stated_parent")] : [];
  const rivals = item.rivals.map((rival, place) =>
    el("li", {}, button([t("instead"), el("kbd", {}, place + 1)], () => pickRival(rival)), line(rival.synset), el("span", { class: "soft" }, rival.confidence?.toFixed(2))));
  return [
    el("h1", {}, spaced(item.sentence)),
    el("p", { class: "soft" }, figures.filter(Boolean).join(" · ")),
    el("p", { lang: "en" }, spaced(item.evidence)),
    el("div", { class: "cards", lang: language }, item.synsets.map((synset, place) => card(synset, roles[place]))),
    rivals.length > 0 && [el("h2", {}, t("other_candidates")), el("ul", { class: "list" }, rivals)],
  ];
}

function finished(left, restart) {
  return [el("h1", {}, t("nothing_left")), left > 0 && [el("p", {}, t("others_have_them")), button(t("show_skipped"), restart)]];
}

function filterForm(name, filters, labels) {
  const anyOf = (values) => [["", t("any")], ...values.map((value) => [value, t(value)])];
  const apply = (fields) => {
    location.search = new URLSearchParams(Object.entries(fields).filter(([, value]) => value));
  };
  return el("details", { open: Object.keys(filters).length > 0 }, el("summary", {}, t("filters")),
    form(apply,
      field(t("kind"), select("label", anyOf(labels), filters.label)),
      field(t("pos"), select("pos", [["", t("any")], ...posOptions()], filters.pos)),
      field(t("under_word"), el("input", { name: "under", value: filters.under, size: 12 })),
      name !== "disputed" && field(t("least_confidence"), el("input", { name: "least", type: "number", min: 0, max: 1, step: 0.05, value: filters.least })),
      el("button", {}, t("apply"))));
}
